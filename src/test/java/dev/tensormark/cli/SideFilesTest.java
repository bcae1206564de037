package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each side reads its own files, and writes to nobody else's. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class SideFilesTest {
    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder).library(1);
    }

    @Test
    void aReplacedFileRegressesEvenUnderOnlyChangedAndByAnAbsolutePath() throws Exception {
        project.benchmark(reads("model") + " @Param({}) String model;")
                .write("models/m.bin", "20")
                .commit();
        project.write("models/m.bin", "80").commit();

        project.ab("--only-changed", "-p", "model=models/m.bin," + project.top.resolve("models/m.bin"))
                .gives(1, "regressed", "regressed")
                .by(4);
    }

    @Test
    void proseIsAChangeOnlyForACaseThatReadsIt() throws Exception {
        project.benchmark(reads("\"docs/\" + \"spec.md\""))
                .benchmark("src/main/java", "Other", Repository.NAPS)
                .write("docs/spec.md", "20")
                .commit();
        project.write("docs/spec.md", "80").write("README.md", "More words.").commit();

        assertThat(project.ab("--only-changed", "--dry-run").exit().out())
                .containsPattern("Naps.run .*measure: it reads docs/spec.md")
                .containsPattern("(?s)Not affected.*Other.run +1");
    }

    @Test
    void aMovedFileIsNoChange() throws Exception {
        project.benchmark(reads("\"one\"")).write("one", "20").commit();
        project.benchmark(reads("\"two\"")).sh("git mv one two");

        project.commit().ab().gives(0, "unchanged");
    }

    @Test
    void ignoredDataAndDataBesideTheRepositoryAreSeenByBothAndSurvive() throws Exception {
        project.benchmark("@Setup public void look() throws Exception { Files.size(Path.of(\"../beside/b\")); }"
                + reads("\"data/n\""));
        project.write("data/.gitignore", "n")
                .write("data/n", "20")
                .write("../beside/b", "kept")
                .commit();

        project.library(4).commit().ab().gives(1, "regressed").by(4);

        assertThat(project.top.resolve("data/n")).hasContent("20");
        assertThat(folder.resolve("beside/b")).hasContent("kept");
    }

    @Test
    void aBaseThatLacksAFileIsMeasuredWithIt() throws Exception {
        project.benchmark(reads("\"n\"")).commit();

        project.write("n", "20")
                .library(4)
                .commit()
                .ab()
                .gives(1, "regressed")
                .saying("files that only the new side has");
    }

    @Test
    void whatASideWritesStaysItsOwnWithCommitsAndWithJars() throws Exception {
        String size = "package nap; class Size { static String text = \"%d\"; }";
        project.benchmark(
                "@Setup public void make() throws Exception { Files.writeString(Path.of(\"made\"), Size.text); }"
                        + reads("\"made\""));
        project.write("made", "tracked")
                .write("src/main/java/nap/Size.java", size.formatted(20))
                .commit();
        String build = "JAVA_HOME='" + SystemUtils.JAVA_HOME + "'; " + Repository.JAVAC.get(1) + " && mv out ../";
        project.sh(build + "base");
        project.write("src/main/java/nap/Size.java", size.formatted(60))
                .commit()
                .sh(build + "new");

        project.ab().gives(1, "regressed").by(3);
        new Repository.Judged(project.tensormark(
                        ".",
                        "ab",
                        "--format",
                        "json",
                        "--base-cp",
                        "../base:" + Repository.JMH,
                        "--new-cp",
                        "../new:" + Repository.JMH))
                .gives(1, "regressed")
                .by(3);

        assertThat(project.sh("git status --short")).isEmpty();
    }

    @Test
    void filesTooLargeToCopyAreRefusedBeforeAnyBuildUnlessTheyAreShared() throws Exception {
        project.benchmark(
                "@Setup public void make() throws Exception { Files.writeString(Path.of(\"big/0\"), \"x\", StandardOpenOption.APPEND); }"
                        + Repository.NAPS);
        // Sparse, and each too small to be cloned.
        project.write(".gitignore", "out\nbig")
                .commit()
                .commit()
                .sh(
                        "mkdir big; for i in $(seq 0 600); do dd if=/dev/null of=big/$i bs=1048576 seek=7 2>/dev/null; done");

        ChildJvm.Exit refused = project.ab().exit();

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err())
                .contains("big (4 GB in 601 files)", "--share big")
                .doesNotContain("Building")
                .hasLineCount(1);
        project.ab("--share", "big").gives(3, "inconclusive").saying("big/0 changed while it ran");
    }

    @Test
    void anAbsoluteLinkLeadsToEachSidesOwnData() throws Exception {
        project.benchmark(reads("\"data/n\""))
                .write(".gitignore", "out/\n/data")
                .write("fixtures/n", "20")
                .commit();
        project.write("fixtures/n", "80").commit().sh("ln -s \"$PWD/fixtures\" data");

        project.ab().gives(1, "regressed").by(4);
    }

    @Test
    void aSubmoduleThatMovedIsFoundAndOneThatIsGoneExcusesNothing() throws Exception {
        String corpus = "package nap; class Corpus { static String file = \"%s/n\"; }";
        project.benchmark(reads("Corpus.file"))
                .write("src/main/java/nap/Corpus.java", corpus.formatted("old"))
                .sh("""
                set -e; git init -q ../corpus; cd ../corpus; git config user.name t; git config user.email t@example.org
                printf 20 > n; git add n; git commit -qm small; cd -
                git -c protocol.file.allow=always submodule -q add "$PWD/../corpus" old""");
        project.commit().write("src/main/java/nap/Corpus.java", corpus.formatted("new"));
        project.sh(
                "printf 80 > ../corpus/n; git -C ../corpus commit -qam large; git mv old new; git -C new pull -q origin HEAD");

        project.commit().ab().gives(1, "regressed").by(4);

        project.sh("git rm -qf new; git commit -q --amend -m gone");
        project.write("n/n", "80")
                .write("src/main/java/nap/Corpus.java", corpus.formatted("n"))
                .sh("git add -A; git commit -q --amend -m gone");
        project.ab().gives(1, "regressed").by(4);

        project.sh("rm -rf .git/modules");
        project.ab().gives(3, "inconclusive").saying("its checkout lacks the content of old");
    }

    @Test
    void aMovedFileInGitLfsIsFoundWithItsContentOnlyInTheWorkingTree() throws Exception {
        Repository.need("git-lfs");
        project.sh("git lfs install --local --skip-smudge && git lfs track '*.bin'");
        project.benchmark(reads("\"a.bin\"")).write("a.bin", "20").commit().sh("git mv a.bin b.bin");
        project.benchmark(reads("\"b.bin\"")).write("b.bin", "80").commit();
        project.sh("rm $(grep -rl 80 .git/lfs/objects)");

        project.ab().gives(1, "regressed").by(4);
    }

    @Test
    void anIgnoredFileThatBreaksTheBaseIsLeftOut() throws Exception {
        project.benchmark("@Setup public void load() { if (Files.exists(Path.of(\"cache\"))) Clock.load(); }"
                        + Repository.NAPS)
                .write(".gitignore", "out/\ncache");
        String clock =
                "package nap; public class Clock { static void load() { %s } public static void nap(long ms) throws Exception { Thread.sleep(%d * ms); } }";
        project.write("src/main/java/nap/Clock.java", clock.formatted("throw new Error();", 1))
                .commit();
        project.write("src/main/java/nap/Clock.java", clock.formatted("", 4))
                .write("cache", "of the new format")
                .commit();

        project.ab().gives(1, "regressed").saying("without the files that git ignores");
    }

    @Test
    void eachSideGetsItsContentFromGitLfsOrNoneIsMeasured() throws Exception {
        Repository.need("git-lfs");
        project.sh("git lfs install --local --skip-smudge && git lfs track '*.bin'");
        project.benchmark(reads("\"m.bin\""))
                .write("m.bin", "20")
                .commit()
                .write("m.bin", "80")
                .commit();

        project.ab("--only-changed").gives(1, "regressed").by(4);
        project.sh("rm -r .git/lfs/objects");
        assertThat(project.ab().exit().err()).contains("m.bin differs", "Git LFS pointer");
    }

    @Test
    void forksThatCollideRunOneAfterTheOther() throws Exception {
        project.benchmark("""
                java.nio.channels.FileLock lock;
                @Setup public void take() throws Exception {
                    lock = java.util.Objects.requireNonNull(new java.io.RandomAccessFile(System.getenv("EVENTS"), "rw").getChannel().tryLock());
                }""" + Repository.NAPS).commit();

        project.library(4)
                .commit()
                .ab()
                .gives(1, "regressed")
                .by(4)
                .saying("one after the other", "NullPointerException");
    }

    @Test
    void muchOutputFitsASmallHeap() throws Exception {
        project.benchmark(
                        "@Setup public void talk() { for (int i = 0; i < 8000; i++) System.out.println(\"x\".repeat(10_000)); }"
                                + Repository.NAPS)
                .commit();

        assertThat(project.library(4)
                        .commit()
                        .with("JAVA_TOOL_OPTIONS", "-Xmx64m")
                        .ab()
                        .cases()
                        .get(0)
                        .get("ratio")
                        .asDouble())
                .isGreaterThan(2);
    }

    private static String reads(String path) {
        return "@Benchmark public void run() throws Exception { Clock.nap(Long.parseLong(Files.readString(Path.of(%s)))); }"
                .formatted(path);
    }

    @Test
    void aLinkOutOfTheRepositoryThatNowLeadsElsewhereIsAChange() throws Exception {
        project.benchmark(reads("\"data/n\""))
                .write("../small/n", "20")
                .write("../large/n", "80")
                .sh("ln -s ../small data");
        project.commit().sh("rm data; ln -s ../large data");

        project.commit().ab("--only-changed").gives(1, "regressed").by(4);
    }
}
