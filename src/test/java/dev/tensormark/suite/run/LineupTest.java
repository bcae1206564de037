package dev.tensormark.suite.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LineupTest {
    private static final ForkNeeds ANY = new ForkNeeds() {};
    private static final long FORK = ANY.guessBytes(Map.of());

    @Test
    void asManyRivalsAreAliveAsFitAndLaterOnesMeetTheFirstAgain() {
        assertThat(Lineup.around(2, rivals(0, 0, 0, 0), ANY, 9 * FORK).all()).containsExactly(0, 1, 2, 3);
        assertThat(Lineup.around(2, rivals(0, 0, 0, 0), ANY, 2 * FORK).all()).containsExactly(0, 1);
        assertThat(Lineup.around(2, rivals(1, 1, 0, 0), ANY, 2 * FORK)).isEqualTo(new Lineup(List.of(2), 0, null));
        assertThat(Lineup.around(2, rivals(1, 1, 0, 0), ANY, FORK)).isEqualTo(new Lineup(List.of(2), null, null));
    }

    @Test
    void aRivalThatFailedIsLeftOut() {
        List<CaseRecord> cases = new ArrayList<>(rivals(0, 0, 0));
        cases.set(0, cases.get(0).endedAs(CaseRecord.Status.FAILED, "boom"));

        assertThat(Lineup.around(1, cases, ANY, 9 * FORK).all()).containsExactly(1, 2);
    }

    private static List<CaseRecord> rivals(int... forksDone) {
        ForkSettings settings = new ForkSettings(3, 0, 0, 1, 1, 1, List.of(), List.of(), List.of(), 0);
        return IntStream.range(0, forksDone.length)
                .mapToObj(i -> new CaseRecord(
                        "a.B.c",
                        "avgt",
                        1,
                        Map.of("size", "" + i),
                        CaseRecord.Status.PENDING,
                        null,
                        Map.of(),
                        forksDone[i],
                        settings,
                        new CaseRecord.Rival(1, List.of()),
                        null))
                .toList();
    }
}
