package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A planned case that has no number: unavailable, failed, or not reached. */
record UnmeasuredCase(String source, CaseRecord record, String label) {

    static List<UnmeasuredCase> allOf(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of();
        }
        Function<CaseId, String> labels = run.labels();
        return run.cases().stream()
                .filter(planned -> planned.status() != CaseRecord.Status.OK)
                .map(planned -> new UnmeasuredCase(results.source(), planned, labels.apply(planned.id())))
                .toList();
    }

    String reason() {
        return requireNonNullElse(
                record.reason(),
                record.forksDone() + " of " + record.settings().forks()
                        + " forks are done. Finish with run --resume, and --out for its folder.");
    }

    /** A line for each failure, and one for all that is unavailable. */
    static List<String> summary(List<UnmeasuredCase> cases) {
        Map<Boolean, List<UnmeasuredCase>> unavailable = cases.stream()
                .collect(Collectors.partitioningBy(found -> found.record.status() == CaseRecord.Status.UNAVAILABLE));
        List<UnmeasuredCase> lacking = requireNonNull(unavailable.get(true));
        List<String> reasons =
                lacking.stream().map(UnmeasuredCase::reason).distinct().toList();
        return Stream.concat(
                        requireNonNull(unavailable.get(false)).stream()
                                .map(found -> found.label + " " + found.record.status() + ": " + found.reason()),
                        lacking.isEmpty()
                                ? Stream.empty()
                                : Stream.of(lacking.size() + (lacking.size() == 1 ? " case is" : " cases are")
                                        + " unavailable here"
                                        + (reasons.size() == 1
                                                ? ": " + reasons.get(0)
                                                : ". The report lists them, with the reasons.")))
                .toList();
    }
}
