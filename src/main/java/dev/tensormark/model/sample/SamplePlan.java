package dev.tensormark.model.sample;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Fill;
import dev.tensormark.serve.input.Input;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.Recorded;
import dev.tensormark.serve.input.Samples;
import dev.tensormark.serve.input.StatePairs;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.Sizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The values that a benchmark gives a model: generated ones, or the user's own samples. */
public final class SamplePlan {
    private static final long SEED = 14;
    private static final long MAX_SAMPLE_BYTES = 1L << 30;

    private final InputPlan plan;
    private final Map<Input, Recording> recordings = new HashMap<>();
    private final @Nullable Texts texts;

    /** @throws BadInputException if the samples are missing, or do not fit the inputs */
    public SamplePlan(InputPlan plan, Map<String, Long> tableRows) {
        this.plan = plan;
        Texts found = null;
        for (Input input : plan.inputs()) {
            if (input.fill() instanceof Recorded files) {
                switch (files.kind()) {
                    case PICTURES -> recordings.put(input, Pictures.of(files, plan.picturesOf(input.name())));
                    case SOUND -> recordings.put(input, Sound.of(files));
                    case TEXT -> found = new Texts(files, plan, tableRows);
                }
            }
        }
        texts = found;
        checkSamples();
    }

    public static SamplePlan of(List<Port> ports, Map<String, Long> tableRows, Settings settings, int usualBatch) {
        return new SamplePlan(InputPlan.of(ports, tableRows, settings, usualBatch), tableRows);
    }

    public InputPlan inputs() {
        return plan;
    }

    /** Empty unless the model is given texts. */
    public List<String> texts() {
        return texts == null ? List.of() : texts.chosen();
    }

    /** For each input, the values of each call in turn. */
    public List<List<Tensor>> makeTensors() {
        if (texts != null) {
            return texts.makeTensors();
        }
        List<List<Tensor>> tensors = new ArrayList<>();
        for (Input input : plan.inputs()) {
            Recording recording = recordings.get(input);
            tensors.add(
                    recording == null
                            ? input.fill().make(input.type(), input.shape(), SEED + tensors.size(), isStreaming())
                            : new RecordedCalls(recording, input.type(), input.shape(), isStreaming()));
        }
        return tensors;
    }

    /** Entries of the {@code inputs} parameter for the inputs that look like state, and get random values instead. */
    public List<String> uncarriedState(List<Port> outputs) {
        return StatePairs.propose(plan.inputs().stream().map(Input::port).toList(), outputs).stream()
                .filter(entry -> plan.inputs().stream()
                        .anyMatch(input -> input.fill() instanceof Fill.Normal && entry.startsWith(input.name() + "=")))
                .toList();
    }

    /** Whether the input gets other values from call to call. */
    public boolean hasSamples(int index) {
        Input input = plan.inputs().get(index);
        return texts != null || input.fill() instanceof Samples || recordings.containsKey(input);
    }

    public boolean readsFiles() {
        return files().findAny().isPresent();
    }

    /** One digest of all the user's files, or null if there are none. */
    public @Nullable String sha256() {
        return readsFiles() ? DigestUtils.sha256Hex(files().map(Digests::sha256).collect(joining())) : null;
    }

    /** Whether the values are made up, in whole or in part. Constants beside the user's files do not count. */
    public boolean isGenerated() {
        return texts == null
                && (!readsFiles()
                        || plan.inputs().stream()
                                .anyMatch(input -> input.fill() instanceof Fill.Normal
                                        || (input.fill() instanceof Fill.Range
                                                && input.constant().isEmpty())));
    }

    public String describe() {
        if (texts != null) {
            return texts.describe();
        }
        return plan.inputs().stream()
                .map(input -> input.name() + " " + Sizes.spell(input.shape()) + ", "
                        + Optional.ofNullable(recordings.get(input))
                                .map(recording -> recording.describe(input.type(), input.shape()))
                                .orElseGet(input.fill()::toString))
                .collect(joining("; "));
    }

    /** In the order of the inputs' names. */
    private Stream<Path> files() {
        return texts != null
                ? texts.files().stream()
                : plan.inputs().stream()
                        .sorted(Comparator.comparing(Input::name))
                        .flatMap(input -> Optional.ofNullable(recordings.get(input))
                                .map(Recording::files)
                                .orElseGet(input.fill()::files)
                                .stream());
    }

    private boolean isStreaming() {
        return !plan.carried().isEmpty();
    }

    private void checkSamples() {
        Map<Integer, String> byCalls = new TreeMap<>();
        for (Input input : plan.inputs()) {
            Recording recording = recordings.get(input);
            if (input.fill() instanceof Samples samples) {
                int calls = samples.calls(input.shape(), isStreaming());
                if ((long) calls * Tensor.bytesOf(input.type(), input.shape()) > MAX_SAMPLE_BYTES) {
                    throw new BadInputException("At this batch, the samples for '" + input.name()
                            + "' are over the limit of 1 GiB. Give fewer, or a smaller batch.");
                }
                byCalls.put(calls, calls + " for '" + input.name() + "'");
            } else if (recording != null) {
                int rows = recording.rows(input.name(), input.type(), input.shape());
                int calls = Samples.calls(recording.count(input.shape()), rows, isStreaming());
                byCalls.put(calls, calls + " for '" + input.name() + "'");
            }
            if (recording instanceof Sound sound) {
                sound.checkRate(plan.inputs().stream()
                        .filter(other -> Fill.isASampleRate(other.port()))
                        .map(Input::fill)
                        .flatMap(fill -> fill instanceof Fill.Range rate ? Stream.of(rate.low()) : Stream.empty())
                        .findFirst());
            }
        }
        if (byCalls.size() > 1) {
            throw new BadInputException("The samples last for different numbers of calls: "
                    + String.join(" and ", byCalls.values()) + ". Give each input as many.");
        }
    }
}
