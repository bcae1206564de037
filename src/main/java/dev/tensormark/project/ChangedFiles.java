package dev.tensormark.project;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** The files outside the class path that differ between two sides, and whether a case could read one. */
final class ChangedFiles {
    /** Benchmarks seldom read these, and what sources do shows in their classes. */
    private static final Pattern PROSE_OR_SOURCE = Pattern.compile(
            "(?i).*\\.(md|markdown|adoc|asciidoc|rst|java|kt|scala|groovy)|(.*/)?(readme|licen[cs]e|notice|changelog|changes|authors|contributing|copying)(\\.txt)?");

    private final List<String> files;
    private final String folder;

    ChangedFiles(Side base, Side next) throws IOException {
        files = base.files() == null || next.files() == null
                ? List.of()
                : base.files().changedIn(next.files());
        folder = next.files() == null ? "" : next.files().folder();
    }

    /** One that any case could read, through whatever library. */
    Optional<String> data() {
        return files.stream()
                .filter(PROSE_OR_SOURCE.asMatchPredicate().negate())
                .findFirst();
    }

    /** One whose name, extension or folder is among the texts. */
    Optional<String> namedIn(Collection<String> texts) {
        return texts.stream()
                // The compiler joins the pieces of a concatenation with these marks.
                .flatMap(text -> Stream.of(StringUtils.split(text, "\u0001\u0002=;:,")))
                .filter(text -> text.length() < 500
                        && text.indexOf(0) < 0
                        && text.chars().anyMatch(Character::isLetter))
                .flatMap(text -> {
                    String path =
                            Strings.CS.removeEnd(FilenameUtils.normalize("./" + folder + "/" + text, true), "/") + "/";
                    String name = StringUtils.stripStart(FilenameUtils.getName(text), "*");
                    return files.stream()
                            .filter(file -> (file + "/").startsWith(path)
                                    || (name.startsWith(".")
                                            ? file.endsWith(name)
                                            : ("/" + file).endsWith("/" + name)));
                })
                .findFirst();
    }
}
