package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.agent.Message;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.measure.Steadying;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.testing.ForeignBenchmark;
import dev.tensormark.testing.ForeignJar;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One real side at a time, with no other side and no statistics. */
class SideProcessTest {
    private static final CaseId FIRST = new CaseId(ForeignBenchmark.class.getName() + ".first", "thrpt", 1, Map.of());

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "-Dact=throw,IllegalStateException: boom,60",
        "-Dact=die,exit code 7,60",
        "-Dact=hang,did not answer,4",
        "-XX:+Nope,Nope,60"
    })
    @Tag("slow")
    void aForkThatGoesWrongSaysHow(String option, String reason, int patience) throws Exception {
        Side side = Side.ofJar(ForeignJar.write(folder.resolve("a.jar"), "work", "first"))
                .on(null, List.of(option));
        try (Scratch scratch = new Scratch();
                SideProcess process = new SideProcess("new", side, scratch, Duration.ofSeconds(patience))) {
            assertThatThrownBy(() -> {
                        process.awaitList();
                        process.startFork(first(process), 0);
                        process.awaitFork();
                        for (int turn = 0; turn < 10; turn++) {
                            Message.TakeTurn order = new Message.TakeTurn();
                            order.length = Duration.ofMillis(20);
                            process.go(order);
                            process.awaitScore();
                        }
                    })
                    .isInstanceOf(SideFailure.class)
                    .hasMessageContainingAll("The new side", reason);
        }
    }

    @Test
    void aSteadiedForkCanSwitchToCompilingInTheBackground() throws Exception {
        Side side = Side.ofJar(ForeignJar.write(folder.resolve("a.jar"), "work", "first"));
        try (Scratch scratch = new Scratch();
                SideProcess process = new SideProcess("new", side, scratch, Duration.ofMinutes(1))) {
            process.awaitList();
            process.startFork(first(process).with(new Steadying(false, false, true).options(0)), 1);
            process.awaitFork();
            Message.TakeTurn order = new Message.TakeTurn();
            order.length = Duration.ofMillis(20);
            order.compileInBackground = true;
            process.go(order);

            assertThat(process.awaitScore().last()).isTrue();
        }
    }

    @Test
    void aJarForANewerJavaIsBadInput() throws Exception {
        Path jar = ForeignJar.write(folder.resolve("a.jar"), "work", "first");
        try (java.nio.file.FileSystem content = FileSystems.newFileSystem(jar)) {
            Path type = content.getPath(ForeignBenchmark.class.getName().replace('.', '/') + ".class");
            Files.write(
                    type,
                    ByteBuffer.wrap(Files.readAllBytes(type))
                            .putShort(6, (short) 143)
                            .array());
        }
        try (Scratch scratch = new Scratch();
                SideProcess process = new SideProcess("new", Side.ofJar(jar), scratch, Duration.ofMinutes(1))) {
            process.awaitList();
            process.startFork(first(process), 0);

            assertThatThrownBy(process::awaitFork)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("built for Java 99", "--new-jvm");
        }
    }

    private static ForkSpec first(SideProcess host) throws SideFailure {
        return ForkSpec.of(host, FIRST, Profile.of("", Map.of()).entries().get(0));
    }
}
