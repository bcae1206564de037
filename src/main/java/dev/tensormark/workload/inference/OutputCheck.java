package dev.tensormark.workload.inference;

import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.OutputFinding;
import java.util.Collection;
import java.util.Locale;
import org.apache.commons.lang3.ObjectUtils;

/**
 * How an engine's outputs compare with the reference.
 *
 * @param deviation the largest absolute difference over all outputs
 * @param relative the largest difference as a share of its output's largest reference value
 */
record OutputCheck(OutputFinding finding, double deviation, double relative) {
    /** The worst of the outputs. */
    static OutputCheck of(Collection<OutputError> outputs, boolean fullPrecision) {
        return outputs.stream()
                .map(output -> output.judge(fullPrecision))
                .reduce(new OutputCheck(OutputFinding.UNCHECKED, 0, 0), OutputCheck::worse);
    }

    /** @throws WorkloadException unless the outputs agree */
    void requireAgreement() {
        if (finding != OutputFinding.AGREES) {
            throw new WorkloadException(
                    finding == OutputFinding.NAN
                            ? "The output holds NaN."
                            : String.format(
                                    Locale.ROOT,
                                    "The output differs from ONNX Runtime's CPU f32 result by %.2g, which rounding does not explain.",
                                    deviation));
        }
    }

    private OutputCheck worse(OutputCheck other) {
        return new OutputCheck(
                ObjectUtils.max(finding, other.finding),
                Math.max(deviation, other.deviation),
                Math.max(relative, other.relative));
    }
}
