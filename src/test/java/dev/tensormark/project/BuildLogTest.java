package dev.tensormark.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildLogTest {
    private static final List<Jdk> INSTALLED = Stream.of(11, 17, 21, 25)
            .map(release -> new Jdk(Path.of("jdk" + release), release))
            .toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            error: release version 21 not supported                                                  | 21 or later | JAVA_HOME=jdk21
            error: invalid target release: 22                                                        | 22 or later | JAVA_HOME=jdk25
            > error: invalid source release: 30                                                      | 30 or later | None was found
            compiled by a more recent version (class file version 65.0), only recognizes up to 61.0  | 21 or later | JAVA_HOME=jdk21
            class file has wrong version 69.0, should be 61.0                                        | 25 or later | JAVA_HOME=jdk25
            Detected JDK version 17.0.15 (JAVA_HOME=/j) is not in the allowed range [25,).           | 25 or later | JAVA_HOME=jdk25
            Dependency requires at least JVM runtime version 21. This build uses a Java 17 JVM.      | 21 or later | JAVA_HOME=jdk21
            matching this tasks requirements: {languageVersion=21, vendor=any vendor}                | toolchain   | paths=jdk21
            error: Source option 6 is no longer supported. Use 7 or later.                           | an older    | JAVA_HOME=jdk11
            Unsupported class file major version 61                                                  | an older    | JAVA_HOME=jdk11
            """)
    void aBuildOnTheWrongJdkIsToldWhichOneToUse(String printed, String needs, String fix) {
        assertThat(new BuildLog(printed).jdkAdvice(17, () -> INSTALLED).orElseThrow())
                .contains(needs, fix);
    }

    @Test
    void anotherFailureIsNotBlamedOnTheJdk() {
        assertThat(new BuildLog("A.java:3: error: cannot find symbol\nGradle requires JVM 17")
                        .jdkAdvice(17, () -> INSTALLED))
                .isEmpty();
    }

    @Test
    void theJdkOfTheTestsIsFound() {
        Path home = Path.of(SystemUtils.JAVA_HOME);
        assertThat(Jdk.installedBeside(home))
                .contains(new Jdk(home, Runtime.version().feature()));
    }

    @Test
    void theErrorIsShownWithoutWhatSurroundsIt() {
        String chatter =
                IntStream.range(0, 50).mapToObj(i -> "Generating " + i + "\n").collect(joining());
        assertThat(new BuildLog(chatter
                                + "\u001b[1m[ERROR] A.java:[3,1] cannot find symbol\n  symbol: B\n[ERROR] \n[ERROR] -> [Help 1]\n\tat a.B.c(B.java:1)\n"
                                + "[ERROR] Re-run Maven using the -X switch")
                        .linesThatMatter())
                .containsExactly("[ERROR] A.java:[3,1] cannot find symbol", "  symbol: B");
        assertThat(new BuildLog(chatter).linesThatMatter()).hasSize(20).endsWith("Generating 49");
    }
}
