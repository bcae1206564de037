package dev.tensormark.workload.inference;

import static java.util.stream.Collectors.joining;

import dev.tensormark.workload.BadInputException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A model's input as its file declares it. The first axis is the batch. */
record ModelInput(String name, List<Axis> axes) {

    /** An axis of a fixed size, or a free one (size 0), which may have a name. */
    record Axis(long size, String name) {
        boolean isFree() {
            return size <= 0;
        }

        @Override
        public String toString() {
            return isFree() ? StringUtils.defaultIfEmpty(name, "?") : String.valueOf(size);
        }
    }

    boolean isFixed() {
        return axes.stream().noneMatch(Axis::isFree);
    }

    /** Refuses a batch or shape that the model cannot take, so that no result is labelled with one that did not run. */
    void checkFits(InferenceCase settings) {
        List<Long> sizes = settings.inputShape().sizes();
        boolean fits = sizes.size() == axes.size()
                && IntStream.range(0, axes.size())
                        .allMatch(i -> axes.get(i).isFree() || axes.get(i).size() == sizes.get(i));
        for (int i = 0; fits && i < axes.size(); i++) {
            int first = axes.indexOf(axes.get(i));
            boolean named = axes.get(i).isFree() && !axes.get(i).name().isEmpty();
            if (named
                    && settings.shapes() == ShapeMode.STATIC
                    && !sizes.get(first).equals(sizes.get(i))) {
                throw new BadInputException("The model's input '" + name + "' is " + axes + ", so both axes named "
                        + axes.get(i) + " need one size. Give them that, or use -p shapes=dynamic.");
            }
        }
        if (!fits) {
            throw new BadInputException("The model's input '" + name + "' is " + axes + ", which batch="
                    + settings.batch() + " shape=" + settings.shape() + " does not fit. Use " + suggestion() + ".");
        }
    }

    private String suggestion() {
        List<Axis> row = axes.subList(1, axes.size());
        String batch = axes.get(0).isFree() ? "" : "-p batch=" + axes.get(0).size() + " ";
        String shape =
                row.stream().map(axis -> axis.isFree() ? "N" : axis.toString()).collect(joining("x"));
        return batch + "-p shape=" + shape + (row.stream().anyMatch(Axis::isFree) ? ", with a size for N" : "");
    }
}
