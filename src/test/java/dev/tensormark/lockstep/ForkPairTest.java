package dev.tensormark.lockstep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.CaseId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ForkPairTest {
    private final AtomicLong clock = new AtomicLong();
    private final List<String> turns = new ArrayList<>();
    private final FakeSide first = new FakeSide("first", clock, turns);
    private final FakeSide second = new FakeSide("second", clock, turns);

    @Test
    void theSidesAlternateAndMeasureTheSameRounds() throws SideFailure {
        List<ForkPair.Half> halves = run(null);
        assertThat(String.join(" ", turns) + " ").matches("(first second )+");
        assertThat(halves.get(0).turns())
                .hasSizeGreaterThan(10)
                .hasSameSizeAs(halves.get(1).turns());
    }

    @Test
    void nothingIsMeasuredWhileEitherCompilerWorks() throws SideFailure {
        second.compilesFor = 0.8;
        second.cost = age -> age < 0.8 ? 1e-3 : 1e-4;
        assertThat(run(null).get(1).turns()).allMatch(turn -> turn.cost() < 2e-4);
    }

    @Test
    void aGivenWarmUpIsServedByEachSide() throws SideFailure {
        first.cost = age -> age < 2.9 ? 1e-3 : 1e-4;
        assertThat(run(Duration.ofSeconds(3)).get(0).turns()).allMatch(turn -> turn.cost() < 2e-4);
    }

    @Test
    void aSideThatStaysBusyIsMarked() throws SideFailure {
        first.restless = true;
        assertThat(run(null)).extracting(ForkPair.Half::restless).containsExactly(true, false);
    }

    private List<ForkPair.Half> run(Duration warmUp) throws SideFailure {
        CaseId id = FakeSide.benchmark("first").id(Map.of());
        first.startFork(id, List.of());
        second.startFork(id, List.of());
        return new ForkPair(List.of(first, second), new Pace(Duration.ofSeconds(30), warmUp), clock::get).run();
    }
}
