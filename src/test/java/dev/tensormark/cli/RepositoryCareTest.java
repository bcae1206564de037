package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.project.Git;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.ForeignJar;
import dev.tensormark.testing.Repository;
import java.nio.file.Path;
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
    void aKilledRunsWorktreeIsRemovedAndTheUsersOwnIsNot() throws Exception {
        project.commit()
                .sh(
                        "git worktree add -q --detach ../tensormark-forks-1/tree && git worktree add -q --detach ../unmounted && rm -r ../tensormark-forks-1 ../unmounted");

        project.ab("--dry-run");

        assertThat(project.sh("git worktree list")).hasLineCount(2).contains("unmounted");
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
