package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.OptionalInt;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter printed = new StringWriter();
    private long seconds;

    private void steps(OptionalInt width) {
        Progress progress = new Progress(new PrintWriter(printed, true), width, () -> seconds * 1_000_000_000);
        for (int step = 1; step <= 30; step++, seconds++) {
            progress.say("[" + step + "/30, 1 min left] case " + step);
            if (step == 5) {
                progress.say("    failed");
            }
        }
    }

    @Test
    void aLogGetsALineNowAndThenAndTheStepOfEachRemark() {
        steps(OptionalInt.empty());

        assertThat(printed.toString().lines())
                .containsExactly(
                        "[1/30, 1 min left] case 1",
                        "[5/30, 1 min left] case 5",
                        "    failed",
                        "[21/30, 1 min left] case 21");
    }

    @Test
    void aTerminalGetsOneBarWithinItsWidth() {
        steps(OptionalInt.of(41));

        assertThat(StringUtils.countMatches(printed.toString(), '\n')).isEqualTo(2);
        assertThat(StringUtils.substringAfterLast(printed.toString(), "\u001b[K"))
                .isEqualTo("[###################.] 1 min left: ca...");
    }
}
