package dev.tensormark.workload.training.layer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.testing.ChildJvm;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class TeamTest {
    @Test
    void eachTaskRunsOnceOnItsOwnThreadAlsoAfterAPause() throws InterruptedException {
        try (Team team = new Team(3)) {
            int[] runs = new int[7];
            Thread[] threads = new Thread[7];
            for (int round = 1; round <= 2000; round++) {
                team.forEach(7, task -> {
                    runs[task]++;
                    threads[task] = Thread.currentThread();
                });
                assertThat(runs).containsOnly(round);
                if (round % 500 == 0) {
                    Thread.sleep(5);
                }
            }
            assertThat(threads[0]).isSameAs(Thread.currentThread()).isSameAs(threads[6]);
            assertThat(threads[1]).isSameAs(threads[4]).isNotIn(threads[0], threads[2]);
        }
    }

    @Test
    void aHelpersFailureReachesTheCallerAndClosingEndsIt() throws Exception {
        Thread[] threads = new Thread[2];
        try (Team team = new Team(2)) {
            assertThatThrownBy(() -> team.forEach(2, task -> Objects.checkIndex(task, 1)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            team.forEach(2, task -> threads[task] = Thread.currentThread());
        }
        ChildJvm.await("the helper to end", () -> !threads[1].isAlive());
    }
}
