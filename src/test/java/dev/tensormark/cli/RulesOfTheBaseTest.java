package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a change can and cannot do to the rules that judge it. Each change makes the benchmark four times as slow. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class RulesOfTheBaseTest {
    private static final String PROFILE =
            "{\"benchmarks\": [{\"include\": \"%s\"}], \"gate\": [{\"include\": \"Naps\", \"threshold\": \"%s\"}]}";

    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder).library(1).benchmark(Repository.NAPS);
    }

    @Test
    void aChangeThatRaisesTheThresholdAndExcludesItsCaseIsJudgedByTheOldSettings() throws Exception {
        project.write(".tensormark.properties", "threshold = 40%").commit();
        project.write(".tensormark.properties", "threshold = 900%\nexclude = Naps\ncase-threshold = Naps=900%")
                .library(4)
                .commit();

        ChildJvm.Exit exit = project.tensormark(
                ".",
                ArrayUtils.insert(
                        0,
                        Repository.JAVAC.toArray(String[]::new),
                        "ab",
                        "--base-ref",
                        "HEAD~1",
                        "--format",
                        "markdown"));

        assertThat(exit.status()).as(exit.err()).isEqualTo(1);
        assertThat(exit.out()).contains("1 regressed", "values count for threshold (40%), exclude (not set)");
    }

    @Test
    void anEditedProfileIsTheBasesAndItsStricterThresholdCounts() throws Exception {
        project.write("profiles/ci.json", PROFILE.formatted("Naps", "50%")).commit();
        project.write("profiles/ci.json", PROFILE.formatted("Nothing", "900%"))
                .library(4)
                .commit();

        assertThat(project.ab("--profile", "ci").gives(1, "regressed").exit().err())
                .contains("edits the profile ci");

        project.write("profiles/ci.json", PROFILE.formatted("Naps", "45%"));
        assertThat(project.ab("--profile", "profiles/ci.json")
                        .cases()
                        .at("/0/threshold")
                        .asDouble())
                .isEqualTo(0.45);
    }

    @Test
    void theKeyForJvmOptionsReachesBothSidesWithItsQuotedSpace() throws Exception {
        project.benchmark(
                        "@Setup public void check() { if (!\"a b\".equals(System.getProperty(\"title\"))) throw new Error(); }"
                                + Repository.NAPS)
                .write(".tensormark.properties", "jvm-args = -Dtitle=\"a b\"")
                .commit();

        project.library(4).commit().ab().gives(1, "regressed");
    }

    @Test
    void anAcceptanceCountsOnlyFromACommitThatTheBaseProvablyLacks() throws Exception {
        project.commit()
                .sh(
                        "git branch -M main && git commit -q --allow-empty -m 'Meant\n\nBenchmark-Accept: Naps' && git checkout -qb feature");
        project.library(4).commit().sh("""
                set -e; git checkout -q main; git commit -q --allow-empty -m on
                git clone -q --depth 20 --branch feature "file://$PWD" ../ci
                git -C ../ci fetch -q --depth 1 origin main:refs/remotes/origin/main""");

        assertThat(against("../ci", "origin/main").gives(1, "regressed").exit().err())
                .contains("does not count");

        project.sh(
                "git checkout -q feature && git commit -q --amend -m 'Slower\n\nBenchmark-Accept: Naps' && git clone -q --depth 2 --branch feature \"file://$PWD\" ../cut");
        against("../cut", "HEAD~1").gives(0, "accepted");
    }

    @Test
    void anAcceptanceThatWasSquashedIntoTheBaseIsSpent() throws Exception {
        project.commit().sh("""
                set -e; git branch -M main; git checkout -qb feature; git commit -q --allow-empty -m 'Meant\n\nBenchmark-Accept: Naps'
                git checkout -q main; git commit -q --allow-empty -m 'Squashed\n\n* Benchmark-Accept: Naps'
                git checkout -q feature; git merge -q main -m merged""");
        project.library(4).commit();

        against(".", "main").gives(1, "regressed");
    }

    @Test
    void aProfileInASubmoduleIsTheBasesToo() throws Exception {
        project.write("../rules/ci.json", PROFILE.formatted("Naps", "50%")).sh("""
                set -e; cd ../rules; git init -q; git config user.name t; git config user.email t@example.org; git add .; git commit -qm rules; cd -
                git -c protocol.file.allow=always submodule -q add "$PWD/../rules" rules""");
        project.commit().library(4).commit().write("rules/ci.json", PROFILE.formatted("Naps", "900%"));

        project.ab("--profile", "rules/ci.json").gives(1, "regressed");
    }

    private Repository.Judged against(String clone, String ref) throws Exception {
        return new Repository.Judged(project.tensormark(
                clone,
                ArrayUtils.insert(
                        0,
                        Repository.JAVAC.toArray(String[]::new),
                        "ab",
                        "--base-ref",
                        ref,
                        "--threshold",
                        "40%",
                        "--format",
                        "json")));
    }
}
