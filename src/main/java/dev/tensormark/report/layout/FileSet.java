package dev.tensormark.report.layout;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.report.content.Document;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One document saved in several formats, under names that differ in their extension. */
public record FileSet(String name, List<Format> formats) {
    public Stream<Path> pathsIn(Path folder) {
        return formats.stream().map(format -> file(folder, format));
    }

    public void write(Path folder, Document document) throws IOException {
        for (Format format : formats) {
            AtomicFiles.write(file(folder, format), format.render(document));
        }
    }

    private Path file(Path folder, Format format) {
        return folder.resolve(name + "." + format.extension);
    }
}
