package dev.tensormark.cli;

import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Changes to the benchmark itself, beside changes to what it measures. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class EditedBenchmarkTest {
    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder).library(1).benchmark(Repository.NAPS);
    }

    private static final String THROWS = "@Benchmark public void run() { throw new IllegalStateException(\"boom\"); }";

    @Test
    void anEditAloneIsJudgedAndNamed() throws Exception {
        project.commit().benchmark(Repository.NAPS.replace("20", "80")).commit();

        project.ab().gives(1, "regressed").by(4).saying("Only the benchmark itself changed (nap.Naps)");
    }

    @Test
    void aSmallerInputHidesNoSlowdown() throws Exception {
        project.commit()
                .benchmark(Repository.NAPS.replace("20", "5"))
                .library(4)
                .commit();

        project.ab().gives(1, "regressed").by(4).saying("was edited", "the base's version of it on both sides");
    }

    @Test
    void aSmallerInputHidesNoCrash() throws Exception {
        project.commit().benchmark(Repository.NAPS.replace("20", "10"));
        project.write(
                "src/main/java/nap/Clock.java",
                "package nap; public class Clock { public static void nap(long ms) throws Exception { Thread.sleep(15 - ms); } }");

        project.commit().ab().gives(3, "inconclusive").saying("the base's version fails on the new code");
    }

    @Test
    void batchesOfTwoSizesAreComparedCallByCall() throws Exception {
        project.benchmark("@Measurement(iterations = 2, batchSize = 5) " + Repository.NAPS)
                .commit();

        project.benchmark(Repository.NAPS)
                .library(2)
                .commit()
                .ab()
                .gives(1, "regressed")
                .by(2);
        project.library(1)
                .benchmark("@Measurement(iterations = 2, batchSize = 4) " + Repository.NAPS.replace("20", "40"))
                .commit();
        project.benchmark(Repository.NAPS.replace("20", "40"))
                .commit()
                .ab()
                .gives(0, "unchanged")
                .by(1)
                .saying("was 4 and is now 1");
    }

    @Test
    void aRepairPassesButABaseThatTheUsersOptionsBreakDoesNot() throws Exception {
        project.benchmark(THROWS).commit().benchmark(Repository.NAPS).commit();

        project.ab().gives(0, "added").saying("The base side failed", "boom", "ran once");
        project.ab("--base-jvm-args=-XX:+Nope").gives(3, "inconclusive");
        project.library(4)
                .commit()
                .ab("--base-jvm-args=-XX:+Nope")
                .gives(3, "inconclusive")
                .saying("works without the JVM options");
    }

    @Test
    void aBenchmarkThatRunsOnlyOnItsOwnSideIsNotClearedUnlessAccepted() throws Exception {
        project.commit().benchmark(Repository.NAPS.replace("nap(", "doze("));
        project.write(
                        "src/main/java/nap/Clock.java",
                        "package nap; public class Clock { public static void doze(long ms) throws Exception { Thread.sleep(ms); } }")
                .commit();

        project.ab().gives(3, "inconclusive").saying("may not do the same work");
        project.ab("--accept", "Naps 40%").gives(0, "accepted");
    }

    @Test
    void anAddedBenchmarkThatThrowsFails() throws Exception {
        project.commit().benchmark("src/main/java", "Second", THROWS).commit();

        project.ab("--only-changed").gives(1, "missing").saying("boom");
    }

    @Test
    void anAddedBenchmarkRunsOnTheOldCodeWhereItLinks() throws Exception {
        project.library(4).commit().library(1).benchmark("src/main/java", "Second", Repository.NAPS);
        project.write("src/main/java/nap/Fresh.java", "package nap; class Fresh { static int one() { return 1; } }");
        project.benchmark("src/main/java", "Third", "@Benchmark public int run() { return Fresh.one(); }")
                .commit();

        project.ab()
                .gives(0, "improved", "improved", "added")
                .saying("ran on both sides' code", "does not run on the base's code");
    }
}
