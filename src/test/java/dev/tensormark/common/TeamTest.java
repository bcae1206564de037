package dev.tensormark.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.testing.ChildJvm;
import java.util.Objects;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class TeamTest {
    @Test
    void eachTaskRunsOnceAlsoAfterAPause() throws InterruptedException {
        Team team = new Team(3);
        int[] runs = new int[7];
        for (int round = 1; round <= 2000; round++) {
            team.forEach(7, task -> runs[task]++);
            assertThat(runs).containsOnly(round);
            if (round % 100 == 0) {
                Thread.sleep(1);
            }
        }
    }

    @Test
    void aHelperWorksBesideTheCallerAndThenSleeps() throws Exception {
        Team team = new Team(2);
        Thread[] threads = new Thread[4];
        Phaser both = new Phaser(2);
        team.forEach(4, task -> {
            threads[task] = Thread.currentThread();
            both.arriveAndAwaitAdvance();
        });
        assertThat(threads[0]).isSameAs(Thread.currentThread()).isSameAs(threads[2]);
        assertThat(threads[1]).isSameAs(threads[3]).isNotSameAs(threads[0]);
        ChildJvm.await("the helper to sleep", () -> threads[1].getState() == Thread.State.TIMED_WAITING);
    }

    @Test
    void aHelpersFailureReachesTheCallerOnce() {
        Team team = new Team(2);
        assertThatThrownBy(() -> team.forEach(2, task -> Objects.checkIndex(task, 1)))
                .isInstanceOf(IndexOutOfBoundsException.class);
        int[] runs = new int[2];
        team.forEach(2, task -> runs[task]++);
        assertThat(runs).containsOnly(1);
    }
}
