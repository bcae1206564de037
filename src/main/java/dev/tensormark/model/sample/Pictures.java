package dev.tensormark.model.sample;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.common.Team;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Recorded;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.picture.PicturePreparation;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * JPEG and PNG files as a model takes them.
 *
 * @param files those in use, which are spread evenly over the {@code found} ones
 */
record Pictures(Path folder, List<Path> files, int found, PicturePreparation preparation) implements Recording {
    /** The largest picture takes about this much while it is decoded and turned upright. */
    private static final long HEAP_FOR_A_PICTURE = 1L << 30;

    static Pictures of(Recorded source, PicturePreparation preparation) {
        List<Path> all = Recording.filesAt(
                source.path(), "bgr, scale=N, mean=R/G/B, deviation=R/G/B, letterbox, count=N", "jpg", "jpeg", "png");
        return new Pictures(source.path(), Recording.spread(all, Recording.countFrom(source)), all.size(), preparation);
    }

    @Override
    public int rows(String name, ElementType type, Shape input) {
        return preparation.rows(name, type, input);
    }

    @Override
    public int count(Shape input) {
        return files.size();
    }

    @Override
    public Reader open(Shape input) {
        TensorFile made = new TensorFile();
        Map<Integer, Long> starts = new HashMap<>();
        Map<Integer, Tensor> spare = new HashMap<>();
        Runtime jvm = Runtime.getRuntime();
        Team team =
                new Team((int) Math.max(1, Math.min(jvm.availableProcessors(), jvm.maxMemory() / HEAP_FOR_A_PICTURE)));
        return new Reader() {
            @Override
            public void read(int sample, Tensor row) {
                if (!starts.containsKey(sample)) {
                    decodeFrom(sample, row);
                }
                made.read(requireNonNull(starts.get(sample)), row.memory());
            }

            /** The next pictures are decoded beside this one. All is done on return, so nothing runs while a model is timed. */
            private void decodeFrom(int first, Tensor like) {
                List<Tensor> rows = IntStream.range(first, files.size())
                        .takeWhile(sample -> !starts.containsKey(sample))
                        .limit(team.size())
                        .mapToObj(sample -> spare.computeIfAbsent(
                                sample - first, absent -> Tensor.allocate(like.type(), like.shape())))
                        .toList();
                team.forEach(
                        rows.size(), i -> preparation.fill(Picture.read(files.get(first + i)), input, rows.get(i)));
                for (int i = 0; i < rows.size(); i++) {
                    starts.put(first + i, made.append(rows.get(i).memory()));
                }
            }

            @Override
            public void close() {
                made.close();
            }
        };
    }

    @Override
    public String describe(ElementType type, Shape input) {
        return this + ", " + preparation.describe(type, input);
    }

    @Override
    public String toString() {
        return files.size() + (files.size() < found ? " of the " + found : "") + (found == 1 ? " picture" : " pictures")
                + " from " + folder.getFileName();
    }
}
