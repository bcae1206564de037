package dev.tensormark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.report.Table;
import dev.tensormark.result.RunRecord;
import dev.tensormark.run.Destination;
import dev.tensormark.run.Interruption;
import dev.tensormark.run.Planner;
import dev.tensormark.run.ProfileReader;
import dev.tensormark.run.Quantities;
import dev.tensormark.run.Resumption;
import dev.tensormark.run.Run;
import dev.tensormark.run.RunRequest;
import dev.tensormark.run.Selection;
import dev.tensormark.run.Side;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.workload.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs written against the released types, which now forward, get what they got. */
@SuppressWarnings("deprecation")
class ForwardersTest {
    @Test
    void aRunIsPlannedMeasuredAndResumed(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("one.json"), """
                {"settings": {"forks": 1, "warmupIterations": 0, "iterations": 1, "time": "20ms"},
                 "benchmarks": [{"include": "ScriptedBenchmark"}]}""");
        ChildJvm jvm = new ChildJvm(folder);
        ChildJvm.Exit exit = jvm.finish(jvm.start(OldProgram.class));
        assertThat(exit.out().lines()).as(exit.err()).containsExactly("1/1 ok true");
    }

    @Test
    void valuesAreStillReadAndLaidOut() {
        assertThat(Quantities.duration("time", "1.5s")).hasMillis(1500);
        assertThat(ProfileReader.gateRules("quick")).isNotEmpty();
        assertThat(Side.ofThisJar().named("old").on(null, List.of("-Xint")).name())
                .isEqualTo("old with -Xint");
        assertThat(new Table("T", List.of(Table.Column.of("N", List.of(1, 22), String::valueOf)), List.of()).toText())
                .isEqualTo("T\n\nN\n--\n1\n22\n");
        assertThatThrownBy(() -> new Selection(List.of(), List.of(), "3/2")).isInstanceOf(BadInputException.class);
    }

    static final class OldProgram {
        private OldProgram() {}

        public static void main(String[] args) throws IOException {
            RunRequest request = new RunRequest("one.json", new Selection(List.of(), List.of(), "01/1"), List.of());
            Destination destination = Destination.of(null);
            try (Interruption interruption = new Interruption()) {
                RunRecord run = Run.start(Planner.plan(request), destination, interruption, line -> {});
                System.out.println(run.shard() + " " + run.cases().get(0).status() + " "
                        + Resumption.of(destination.folder(), request).equals(run));
            }
        }
    }
}
