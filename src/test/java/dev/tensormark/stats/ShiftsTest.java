package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShiftsTest {
    private static final int HISTORIES = 1000;
    private static final int RUNS = 50;
    private final Random random = new Random(1);

    @Test
    void fewFlatHistoriesGetAShift() {
        long shifted = IntStream.range(0, HISTORIES)
                .filter(i -> !Shifts.in(noisy(run -> 1)).isEmpty())
                .count();

        System.out.println("Flat histories with a shift: " + shifted);
        assertThat(shifted).isLessThan(HISTORIES / 50);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.2, 1 / 1.2})
    void aStepOfAFifthIsPlacedWithinOneRun(double step) {
        long placed = IntStream.range(0, HISTORIES)
                .filter(i -> {
                    int at = random.nextInt(2, RUNS - 1);
                    List<Shifts.Shift> found = Shifts.in(noisy(run -> run < at ? 1 : step));
                    return found.size() == 1 && Math.abs(found.get(0).at() - at) <= 1;
                })
                .count();

        System.out.println("Steps placed, and nothing else: " + placed);
        assertThat(placed).isGreaterThanOrEqualTo(HISTORIES * 9 / 10);
    }

    @Test
    void aSlowdownAndItsFixAreTwoShifts() {
        assertThat(Shifts.in(noisy(run -> run >= 20 && run < 30 ? 2 : 1)))
                .extracting(Shifts.Shift::at)
                .containsExactly(20, 30);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 25, RUNS - 1})
    void oneRunOnABusyMachineIsNoShift(int busy) {
        assertThat(Shifts.in(noisy(run -> run == busy ? 3 : 1))).isEmpty();
    }

    @Test
    void withoutNoiseTheLevelsAreExact() {
        assertThat(Shifts.in(new double[] {2, 2, 2, 2, 2, 2})).isEmpty();
        assertThat(Shifts.in(new double[] {2, 2, 2, 3, 3, 3})).singleElement().satisfies(shift -> {
            assertThat(shift.at()).isEqualTo(3);
            assertThat(shift.ratio()).isCloseTo(1.5, within(1e-9));
        });
    }

    private double[] noisy(IntToDoubleFunction level) {
        return IntStream.range(0, RUNS)
                .mapToDouble(run -> level.applyAsDouble(run) * (1 + 0.05 * random.nextGaussian()))
                .toArray();
    }
}
