package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Scratch;
import dev.tensormark.measure.Steadying;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.testing.ForeignJar;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One pair of real forks at a time: what the benchmark's own code sees under lockstep. */
class AnnotationsTest {
    private static Scratch scratch;
    private static List<SideProcess> sides;
    private static List<Listed> listed;
    private static String printed;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Side side = Side.ofJar(ForeignJar.write(folder.resolve("a.jar"), "", "counted|pipe|cold|sampled"))
                .on(null, List.of("-XX:TieredStopAtLevel=1"));
        scratch = new Scratch();
        sides = List.of(
                new SideProcess("base", side, scratch, Duration.ofMinutes(1)),
                new SideProcess("new", side, scratch, Duration.ofMinutes(1)));
        for (SideProcess one : sides) {
            listed = one.awaitList();
        }
    }

    @AfterAll
    static void stop() {
        sides.forEach(SideProcess::close);
        scratch.close();
    }

    @Test
    void anIterationSpansManyTurnsAndItsCountersCountThemAll() throws SideFailure {
        ForkResult result = run("counted", Duration.ofMillis(200));
        assertThat(String.join(",", printed.lines().toList()))
                .matches("(open,WARMUP whole,)+(open,MEASUREMENT whole,)+end");
        assertThat(result.scores().size()).isGreaterThan(result.turns("").size());
        assertThat(result.counters(false)
                        .mapToDouble(naps -> naps.getValue().score())
                        .sum())
                .isCloseTo((double) result.calls(), within(2.0 * result.scores().size()));
        assertThat(result.counters(false))
                .allMatch(naps -> naps.getValue().unit().equals("#/iteration"));
    }

    @Test
    void aForkThatTakesSamplesKeepsItsIterationsAndItsTearDown() throws SideFailure {
        ForkResult result = run("sampled", Duration.ofMillis(200));

        assertThat(String.join(",", printed.lines().toList()))
                .matches("(open,WARMUP whole,)+(open,MEASUREMENT whole,)+end");
        assertThat(result.scores().get(0).samples()).isNotEmpty();
    }

    @Test
    void aGroupsMembersHaveCostsOfTheirOwn() throws SideFailure {
        ForkResult result = run("pipe", Duration.ZERO);
        assertThat(printed)
                .contains("MEASUREMENT whole")
                .doesNotContain("short", "WARMUP")
                .containsOnlyOnce("end");
        assertThat(result.cost("slow")).isGreaterThanOrEqualTo(0.01).isGreaterThan(result.cost("quick"));
    }

    @Test
    void singleShotsHaveTheirDeclaredCountsAndBatches() throws SideFailure {
        ForkResult result = run("cold", null);
        assertThat(printed).endsWith(" 12 13 ");
        assertThat(result.scores()).hasSize(1);
    }

    private static ForkResult run(String group, Duration warmUp) throws SideFailure {
        CaseId id = listed.stream()
                .map(one -> one.id(Map.of()))
                .filter(one -> one.method().equals(group))
                .findFirst()
                .orElseThrow();
        Profile.Entry entry = Profile.of("", Map.of()).entries().get(0);
        List<ForkSpec> specs = List.of(ForkSpec.of(sides.get(0), id, entry), ForkSpec.of(sides.get(1), id, entry));
        ForkLog log = new Round(
                        id.mode().equals("sample")
                                ? specs.stream().map(ForkSpec::takingSamples).toList()
                                : specs,
                        new TimeLimits(Duration.ofSeconds(1), warmUp),
                        Machine.real(),
                        Steadying.NONE,
                        false)
                .run(Round.Least.warmUpOf(Duration.ZERO))
                .get(0);
        printed = sides.get(0).ended().orElseThrow().printed;
        return ForkResult.of(
                log, EnumSet.allOf(Correction.class), log.timed().get(0).score().unit());
    }
}
