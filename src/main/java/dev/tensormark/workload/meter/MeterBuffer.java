package dev.tensormark.workload.meter;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Meters by name, each made on its name's first use and kept in that order. Not safe for several threads. */
public final class MeterBuffer {
    public static final int DEFAULT_WINDOW = 20;

    private final int window;
    private final Map<String, AverageMeter> meters = new LinkedHashMap<>();

    /** A loop passes the same keys each step, so each position remembers its last key's meter and spares the lookup. */
    private @Nullable String[] lastKeys = {};

    private AverageMeter[] lastMeters = {};

    public MeterBuffer() {
        this(DEFAULT_WINDOW);
    }

    public MeterBuffer(int window) {
        this.window = AverageMeter.checkWindow(window);
    }

    public AverageMeter meter(String key) {
        AverageMeter meter = meters.get(key);
        if (meter == null) {
            meter = new AverageMeter(window);
            meters.put(requireNonNull(key), meter);
        }
        return meter;
    }

    public void update(String key, double value) {
        meter(key).update(value);
    }

    /** Updates each key with the value at the same index, and allocates nothing once the meters exist. */
    public void update(String[] keys, double[] values) {
        if (keys.length != values.length) {
            throw new BadInputException(
                    "There are " + keys.length + " keys and " + values.length + " values. Give one value a key.");
        }
        if (lastKeys.length < keys.length) {
            lastKeys = new String[keys.length];
            lastMeters = new AverageMeter[keys.length];
        }
        for (int i = 0; i < keys.length; i++) {
            if (!keys[i].equals(lastKeys[i])) {
                lastMeters[i] = meter(keys[i]);
                lastKeys[i] = keys[i];
            }
            lastMeters[i].update(values[i]);
        }
    }

    public void update(Map<String, ? extends Number> values) {
        values.forEach((key, value) -> update(key, value.doubleValue()));
    }

    /** Takes the value of a tensor with one element, and keeps no reference to the tensor. */
    public void updateFromTensor(String key, INDArray scalar) {
        if (scalar.length() != 1) {
            throw new BadInputException("'" + key + "' is a tensor of " + scalar.length()
                    + " values. Reduce it to one first, as with mean().");
        }
        update(key, scalar.getDouble(0));
    }

    /** A live view that cannot be changed. */
    public Map<String, AverageMeter> meters() {
        return Collections.unmodifiableMap(meters);
    }

    /** The meters whose keys hold {@code time}. */
    public Map<String, AverageMeter> filtered() {
        return filtered("time");
    }

    /** The meters whose keys hold the text. */
    public Map<String, AverageMeter> filtered(String part) {
        Map<String, AverageMeter> matching = new LinkedHashMap<>(meters);
        matching.keySet().removeIf(key -> !key.contains(part));
        return matching;
    }

    /** Empties every meter's window, and keeps the keys and totals. */
    public void clearMeters() {
        meters.values().forEach(AverageMeter::clear);
    }

    /** Empties every meter's window and totals, and keeps the keys. */
    public void reset() {
        meters.values().forEach(AverageMeter::reset);
    }
}
