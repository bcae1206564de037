package dev.tensormark.lockstep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Scratch;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.testing.ForeignJar;
import java.nio.file.Path;
import java.time.Duration;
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
        Half half = run("counted", Duration.ofMillis(200));
        assertThat(String.join(",", half.printed().lines().toList()))
                .matches("(open,WARMUP whole,)+(open,MEASUREMENT whole,)+end");
        assertThat(half.scores().size()).isGreaterThan(half.turns("").size());
        assertThat(half.counters(false)
                        .mapToDouble(naps -> naps.getValue().score())
                        .sum())
                .isCloseTo((double) half.calls(), within(2.0 * half.scores().size()));
        assertThat(half.counters(false)).allMatch(naps -> naps.getValue().unit().equals("#/iteration"));
    }

    @Test
    void aForkThatTakesSamplesKeepsItsIterationsAndItsTearDown() throws SideFailure {
        Half half = run("sampled", Duration.ofMillis(200));

        assertThat(String.join(",", half.printed().lines().toList()))
                .matches("(open,WARMUP whole,)+(open,MEASUREMENT whole,)+end");
        assertThat(half.scores().get(0).samples()).isNotEmpty();
    }

    @Test
    void aGroupsMembersHaveCostsOfTheirOwn() throws SideFailure {
        Half half = run("pipe", Duration.ZERO);
        assertThat(half.printed())
                .contains("MEASUREMENT whole")
                .doesNotContain("short", "WARMUP")
                .containsOnlyOnce("end");
        assertThat(half.cost("slow")).isGreaterThanOrEqualTo(0.01).isGreaterThan(half.cost("quick"));
    }

    @Test
    void singleShotsHaveTheirDeclaredCountsAndBatches() throws SideFailure {
        Half half = run("cold", null);
        assertThat(half.printed()).endsWith(" 12 13 ");
        assertThat(half.scores()).hasSize(1);
    }

    private static Half run(String group, Duration warmUp) throws SideFailure {
        CaseId id = listed.stream()
                .map(one -> one.id(Map.of()))
                .filter(one -> one.method().equals(group))
                .findFirst()
                .orElseThrow();
        Profile.Entry entry = Profile.of("", Map.of()).entries().get(0);
        List<Seat> seats = List.of(Seat.of(sides.get(0), id, entry), Seat.of(sides.get(1), id, entry));
        return new Heat(
                        id.mode().equals("sample")
                                ? seats.stream().map(Seat::takingSamples).toList()
                                : seats,
                        new Pace(Duration.ofSeconds(1), warmUp),
                        Heat.Machine.real())
                .run(Duration.ZERO)
                .get(0);
    }
}
