package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Explanation;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that is known of one case, whether it was stored or measured just now. The {@link Judge} makes verdicts of it.
 *
 * @param findings that of the benchmark's own score comes first
 * @param secondary the secondary metrics that both sides have
 * @param causes for each finding that was profiled
 * @param addedJvmOptions what the gate gave its forks to reduce noise
 */
public record Evidence(
        List<Finding> findings,
        Map<String, CaseVerdict.Secondary> secondary,
        Map<CaseId, Explanation> causes,
        List<String> addedJvmOptions) {

    public Evidence(List<Finding> findings, Map<String, CaseVerdict.Secondary> secondary) {
        this(findings, secondary, Map.of(), List.of());
    }

    public static Evidence of(Finding only) {
        return new Evidence(List.of(only), Map.of());
    }

    public Finding main() {
        return findings.get(0);
    }

    public Evidence with(List<Finding> others) {
        return new Evidence(others, secondary, causes, addedJvmOptions);
    }

    public Evidence measuredWith(List<String> options) {
        return new Evidence(findings, secondary, causes, options);
    }

    public Evidence and(List<Finding> more) {
        return with(Stream.concat(findings.stream(), more.stream()).toList());
    }

    /** With notes on the case as a whole, which its first finding carries. */
    public Evidence noting(List<String> notes) {
        return with(List.of(main().noting(notes))).and(findings.subList(1, findings.size()));
    }

    public Evidence noting(String note) {
        return noting(List.of(note));
    }

    public boolean showsARegression() {
        return findings.stream().anyMatch(finding -> finding.verdict() == CaseVerdict.Verdict.REGRESSED);
    }
}
