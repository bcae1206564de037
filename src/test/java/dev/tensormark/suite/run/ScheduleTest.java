package dev.tensormark.suite.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void roundsGoForwardsAndThenBackwards() {
        assertThat(order(pending(2), pending(2), pending(2))).containsExactly(0, 1, 2, 2, 1, 0);
    }

    @Test
    void aCaseWithMoreForksDoesNotCrowdTheEnd() {
        assertThat(order(pending(4), pending(2))).containsExactly(0, 1, 0, 0, 1, 0);
    }

    @Test
    void onlyWhatIsLeftIsScheduled() {
        CaseRecord failed = pending(2).endedAs(CaseRecord.Status.FAILED, "why");
        List<CaseRecord> cases = List.of(failed, pending(2).afterFork(Map.of()));
        assertThat(Schedule.remaining(cases)).containsExactly(new Schedule.Slot(1, 1));
        assertThat(new Schedule(new ForkNeeds() {}).timeLeft(cases, Duration.ofSeconds(1)))
                .isEqualTo(Duration.ofMillis(1000 + 100 + 3 * 200));
    }

    @Test
    void aCallThatOutlastsItsIterationCountsInFull() {
        assertThat(new Schedule(new ForkNeeds() {
                            @Override
                            public double guessSecondsACall(Map<String, String> params) {
                                return 0.15;
                            }

                            @Override
                            public Duration setUpTime(Map<String, String> params) {
                                return Duration.ofSeconds(30);
                            }
                        })
                        .timeLeft(List.of(pending(2)), Duration.ZERO))
                .isEqualTo(Duration.ofMillis(2 * (30_000 + 150 + 3 * 200)));
    }

    private static List<Integer> order(CaseRecord... cases) {
        return Schedule.remaining(List.of(cases)).stream()
                .map(Schedule.Slot::caseIndex)
                .toList();
    }

    private static CaseRecord pending(int forks) {
        return CaseRecord.pending(
                new CaseId("a.B.c", "avgt", 1, Map.of()),
                new ForkSettings(forks, 1, 100, 3, 200, 1, List.of(), List.of(), List.of(), 0));
    }
}
