package dev.tensormark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class RepositorySettingsTest {
    private static final Terminal SILENT =
            new Terminal(new PrintWriter(Writer.nullWriter()), new PrintWriter(Writer.nullWriter()));

    @TempDir
    Path folder;

    private boolean hasSeveralModules;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            \uFEFFThreshold = "300%" ~module=x~only-changed=yes | compare a b                | compare --threshold=300% a b
            threshold=300%                                     | compare a b --threshold=9% | compare a b --threshold=9%
            case-threshold=B\\.\\w$=250%                         | compare a b                | compare --case-threshold=B\\.\\w$=250% a b
            allow-undecided                                    | ab --suspects-only         | ab --suspects-only
            include=parse~jvm-args=-Da="b c"                   | ab                         | ab --jvm-args=-Da="b c" parse
            """)
    void theFileGivesDefaults(String lines, String command, String expected) throws IOException {
        assertThat(String.join(" ", apply(lines, lines, command).words())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            treshold=3%               | Did you mean 'threshold'
            threshold=3               | change: threshold must be
            threshold=3%~threshold=4% | set twice
            exclude=slow # for now    | a line of its own
            accept=.                  | Unknown key
            max-time=2.5ms            | a whole number of milliseconds
            """)
    void aWrongFileIsRefusedEvenWhereTheBasesCounts(String lines, String said) {
        assertThatThrownBy(() -> apply("", lines, "ab --base-ref main")).hasMessageContaining(said);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                     | threshold=900%          | ''                       | threshold (not set)
            threshold=3%           | ''                      | --threshold=3%           | threshold (3%)
            threshold=9%           | threshold=2%            | --threshold=2%           |
            ''                     | exclude=work            | ''                       | exclude (not set)
            include=a              | include=b               | a                        | include (a)
            p=size=1000            | p=size=1                | -p=size=1000             | p (size=1000)
            metric=p99             | ''                      | --metric=p99             | metric (p99)
            ''                     | metric=p99              | --metric=p99             |
            ''                     | allow-undecided         | ''                       | allow-undecided (not set)
            allow-undecided        | suspects-only           | --suspects-only=true     |
            ''                     | only-changed            | ''                       | only-changed (not set)
            ''                     | no-budgets              | ''                       | no-budgets (not set)
            profile=full           | profile=smoke           | --profile=full           | profile (full)
            ''                     | base-jvm-args=-Xint     | ''                       | base-jvm-args (not set)
            ''                     | case-threshold=a=900%   | ''                       | case-threshold (not set)
            module=all             | module=few              | --module=all             | module (all)
            ''                     | module=few              | --module=few             |
            jvm-args=-Da           | jvm-args=-Db            | --jvm-args=-Da           | jvm-args (-Da)
            """)
    void aChangeCannotLoosenItsOwnRules(String base, String change, String added, String overruled) throws IOException {
        RepositorySettings.Applied applied = apply(base, change, "ab --base-ref=main");

        assertThat(applied.words().stream()
                        .filter(word -> !word.matches("ab|--base-ref=main"))
                        .collect(joining(" ")))
                .isEqualTo(added);
        assertThat(applied.proposal().warnings())
                .singleElement()
                .asString()
                .contains(overruled == null ? "This change edits" : "the base's values count for " + overruled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"module=few", "jar=few/target/benchmarks.jar", "build=make few~cp=few"})
    void aChangeCannotLeaveOutTheOtherModules(String change) throws IOException {
        hasSeveralModules = true;
        assertThat(apply("", change, "ab --base-ref=main").words()).containsExactly("ab", "--base-ref=main");
    }

    @Test
    void everyKeyIsAnOptionOfAb() {
        assertThat(parser().getSubcommands().get("ab").getCommandSpec().optionsMap().keySet().stream()
                        .map(name -> StringUtils.stripStart(name, "-")))
                .containsAll(SettingsText.KEYS.stream()
                        .filter(key -> !key.equals(SettingsText.INCLUDE))
                        .toList());
    }

    @Test
    void quotesHoldAWordTogetherWhereverTheyStand() {
        assertThat(SideOptions.words(List.of("-Da=\"b c\" '-Dd=e f'  -Dg=C:\\h", "-Di=O'Brien -Dj")))
                .containsExactly("-Da=b c", "-Dd=e f", "-Dg=C:\\h", "-Di=O'Brien", "-Dj");
    }

    private RepositorySettings.Applied apply(String base, String change, String command) throws IOException {
        String[] words = command.split(" ");
        return new RepositorySettings(
                        Path.of("").toRealPath(),
                        parser().parseArgs(words).subcommand(),
                        RepositorySettingsTest::parser)
                .apply(read("base", base), read("change", change), words, () -> hasSeveralModules);
    }

    private SettingsText read(String name, String lines) throws IOException {
        return SettingsText.read(
                Optional.of(Files.writeString(folder.resolve(name), lines.replace("~", "\r\n"))), name);
    }

    private static CommandLine parser() {
        return Commands.parser(new GateEdition(), SILENT, RepositorySettings.Proposal.NONE);
    }
}
