package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.report.RunBrief;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the product, as far as that takes no measuring. {@link GuidesTest} runs its commands. */
class ManualTest {

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                    Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")),
                    files.filter(file -> file.toString().endsWith(".md")).toList().stream());
        }
    }

    @Test
    void thePageOfCommandsIsTheirHelp() throws IOException {
        Path page = Path.of("docs/reference/commands.md");
        if (Boolean.getBoolean("tensormark.test.rewriteGolden")) {
            Files.writeString(page, CommandReference.page());
        }
        assertThat(page).hasContent(CommandReference.page());
    }

    @Test
    void theReadmeShowsTheReferenceRunAndTheGateGuidesVerdict() throws IOException {
        String brief = TextLayout.document(new RunBrief(Results.read(Path.of("results/reference"))).summary(), 120);
        List<String> outputs = find("(?s)```text\\R(.*?)```", Path.of("README.md"))
                .map(block -> block.group(1))
                .toList();

        assertThat(outputs).hasSize(2);
        assertThat(brief).startsWith(outputs.get(0).replace("\r", ""));
        assertThat(Path.of("docs/guides/gate-your-project.md")).content().contains(outputs.get(1));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToItsFileAndHeading(Path page) throws IOException {
        for (MatchResult link :
                find("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)", page).toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(find("(?m)^#+ (.*)", target).map(heading -> anchor(heading.group(1))))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyOptionInACommandLineExists(Path page) throws IOException {
        List<String> lines = find("-jar \\S+ ((?:\\\\\\R|.)*)", page)
                .map(line -> line.group(1) + " ")
                .toList();
        CommandReference.commands()
                .forEach((name, command) -> lines.stream()
                        .filter(line -> line.startsWith(name + " "))
                        .forEach(line -> assertThat(command.optionsMap().keySet())
                                .as(line)
                                .containsAll(Stream.of(StringUtils.split(StringUtils.substringBefore(line, "`")))
                                        .filter(word -> word.matches("--?[a-z-]+"))
                                        .toList())));
    }

    private static Stream<MatchResult> find(String pattern, Path page) throws IOException {
        return Pattern.compile(pattern).matcher(Files.readString(page)).results();
    }

    /** As GitHub makes it. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9 _-]", "").replace(' ', '-');
    }
}
