package dev.tensormark.model.sample;

import dev.tensormark.common.Shape;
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

/**
 * JPEG and PNG files as a model takes them.
 *
 * @param files those in use, which are spread evenly over the {@code found} ones
 */
record Pictures(Path folder, List<Path> files, int found, PicturePreparation preparation) implements Recording {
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
        return new Reader() {
            @Override
            public void read(int sample, Tensor row) {
                Long start = starts.get(sample);
                if (start == null) {
                    preparation.fill(Picture.read(files.get(sample)), input, row);
                    starts.put(sample, made.append(row.memory()));
                } else {
                    made.read(start, row.memory());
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
