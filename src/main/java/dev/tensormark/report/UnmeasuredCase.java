package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.List;
import java.util.function.Function;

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
}
