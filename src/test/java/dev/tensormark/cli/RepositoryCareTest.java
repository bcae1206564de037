package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Digests;
import dev.tensormark.project.Git;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.ForeignJar;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What {@code ab} and {@code bisect} do to the user's repository, and what they make of its history. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class RepositoryCareTest {
    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder).library(1).benchmark(Repository.NAPS).commit();
    }

    @Test
    void aBaseThatIsGivenByItsHashIsNamedOnceAndCanBeAcceptedByACommit() throws Exception {
        String hash = project.sh("git rev-parse HEAD").strip();
        project.library(3).commit();

        String report = project.tensormark(
                        ".",
                        ArrayUtils.insert(
                                0,
                                Repository.JAVAC.toArray(String[]::new),
                                "ab",
                                "--base-ref",
                                hash,
                                "--threshold",
                                "40%"))
                .out();

        assertThat(report)
                .contains("Base: commit " + hash.substring(0, 12) + "\n", "Benchmark-Accept: ")
                .doesNotContain(hash);
    }

    @Test
    void aCommitMadeThroughAHookThatRunsTheGateIsWhole() throws Exception {
        ForeignJar.write(project.top.resolve("made.jar"), "work", "first");
        project.commit().sh("git worktree add -q ../linked && git init -q --bare ../server");
        String hook =
                "#!/bin/sh\nexec '%s/bin/java' -XX:TieredStopAtLevel=1 -cp '%s' %s ab --base-ref HEAD --dry-run --jar made.jar --build 'test -z \"$GIT_DIR$GIT_INDEX_FILE\"'\n"
                        .formatted(SystemUtils.JAVA_HOME, SystemUtils.JAVA_CLASS_PATH, Main.class.getName());
        project.write(".git/hooks/pre-commit", hook)
                .write(".git/hooks/pre-push", hook)
                .sh("chmod +x .git/hooks/pre-*");

        String printed = project.sh("""
                set -e; cd ../linked
                echo 1 > note; git add note; git commit -qm one
                echo 2 > note; git commit -qam two
                echo 3 > note; git add note; git push -q ../server HEAD:refs/heads/main
                echo "found $(git show HEAD~1:note) $(git show HEAD:note) $(git show :note) $(git ls-tree -r HEAD | wc -l | tr -d ' ')" """);

        assertThat(printed).contains("1 case to measure", "found 1 2 3 5");
        assertThat(Git.LOCAL_VARIABLES)
                .containsAll(
                        project.sh("git rev-parse --local-env-vars").lines().toList());
    }

    @Test
    void aBuildAndABenchmarkThatOverwriteAllTheyFindChangeNothingOfTheUsers() throws Exception {
        Repository.need("git-lfs");
        String vandal =
                "git config core.hooksPath \"$PWD/hooks\"; git tag -f vandal; git lfs checkout; git checkout -q m.bin; git -C vendor config vandal.was here;"
                        + " find -L . -type f ! -path './out/*' -exec sh -c 'for f; do chmod u+w \"$f\"; echo x > \"$f\"; done' - {} +";
        project.write("../vandal.sh", vandal)
                .write(".gitignore", "out/\n/data\n/big.db\n/outside\n/clone\n")
                .write("fixtures/a", "tracked")
                .write("../elsewhere/b", "outside")
                .write("m.bin", "in LFS")
                .benchmark(
                        "@Setup public void wreck() throws Exception { new ProcessBuilder(\"sh\", \"%s/vandal.sh\").start().waitFor();"
                                        .formatted(folder)
                                + " if (Files.size(Path.of(\"big.db\")) != 2 || Files.size(Path.of(\"outside/b\")) != 2) throw new Error(); }"
                                + Repository.NAPS)
                .sh("""
                        set -e; git clone -q . ../library; git clone -q . clone
                        git -c protocol.file.allow=always submodule -q add "$PWD/../library" vendor
                        git lfs install --local; git lfs track '*.bin'
                        ln -s "$PWD/fixtures" clone/link; ln -s "$PWD/fixtures" data; ln -s "$PWD/../elsewhere" outside; ln -s "$PWD/fixtures/a" tracked-link
                        dd if=/dev/null of=big.db bs=1048576 seek=65""");
        project.commit().commit().library(4).commit().write("untracked", "mine").write("m.bin", "edited");
        project.sh("JAVA_HOME='" + SystemUtils.JAVA_HOME + "'; " + Repository.JAVAC.get(1));
        String[] build = {
            "--build", Repository.JAVAC.get(1) + " && sh '" + folder + "/vandal.sh'", "--cp", Repository.JAVAC.get(3)
        };
        Map<Path, String> before = digests();

        assertThat(project.abIn(".", ArrayUtils.add(build, "--dry-run")).exit().out())
                .contains("1 case to measure");
        project.abIn(".", build).gives(1, "regressed");
        ChildJvm.Exit bisection = project.tensormark(
                ".", ArrayUtils.insert(0, build, "bisect", "--good", "HEAD~2", "--threshold", "40%"));
        String jars = "out:" + Repository.JMH;
        new Repository.Judged(project.tensormark(
                        ".", "ab", "--base-cp", jars, "--new-cp", jars, "--threshold", "40%", "--format", "json"))
                .gives(0, "unchanged");

        assertThat(bisection.out()).as(bisection.err()).startsWith("Commit ");
        assertThat(digests().entrySet()).containsExactlyInAnyOrderElementsOf(before.entrySet());
    }

    /** Of every file, link and folder of the user's, with {@code .git} and what a link leads to. */
    private Map<Path, String> digests() throws IOException {
        Map<Path, String> all = new TreeMap<>();
        try (Stream<Path> inside = Files.walk(project.top);
                Stream<Path> outside = Files.walk(folder.resolve("elsewhere"))) {
            for (Path file : Stream.concat(inside, outside).toList()) {
                all.put(
                        file,
                        Files.isSymbolicLink(file)
                                ? Files.readSymbolicLink(file).toString()
                                : Files.isDirectory(file)
                                        ? ""
                                        : Digests.sha256(file) + Files.getPosixFilePermissions(file));
            }
        }
        return all;
    }

    @Test
    void bisectFindsTheCommitFromWhichABenchmarkThrows() throws Exception {
        project.commit().library(-1).commit();
        String culprit = project.sh("git rev-parse --short=12 HEAD").strip();

        ChildJvm.Exit exit = project.commit().tensormark(".", bisect(""));

        assertThat(exit.out())
                .as(exit.err())
                .startsWith("Commit " + culprit)
                .contains("made Naps.run fail", "timeout value is negative");
        assertThat(exit.status()).isZero();
    }

    @Test
    void bisectBlamesNoCommitForAMachineThatStopsBuildingAndGoesOnLater() throws Exception {
        project.commit().library(4).commit();
        String culprit = project.sh("git rev-parse --short=12 HEAD").strip();
        String[] command = bisect("echo >> \"$EVENTS\"; test $(wc -l < \"$EVENTS\") -lt 3 -o -n \"$MENDED\" && ");

        ChildJvm.Exit broken = project.commit().tensormark(".", command);
        ChildJvm.Exit mended = project.with("MENDED", "yes").tensormark(".", command);

        assertThat(broken.status()).isEqualTo(2);
        assertThat(broken.err()).contains("no longer builds here");
        assertThat(mended.err()).contains("Going on after step 1");
        assertThat(mended.out()).startsWith("Commit " + culprit);
    }

    private static String[] bisect(String beforeBuilding) {
        return new String[] {
            "bisect",
            "--good",
            "HEAD~3",
            "--build",
            beforeBuilding + Repository.JAVAC.get(1),
            "--cp",
            Repository.JAVAC.get(3)
        };
    }
}
