package dev.tensormark.result;

import dev.tensormark.common.UnreadableFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the rows of a CSV or text table into cases. A row named {@code case:metric} belongs to that case. */
final class TableRows {
    private static final int MAX_ROWS = 500_000;

    private final Path file;
    private final List<Draft> drafts = new ArrayList<>();
    private final Map<CaseId, Draft> latest = new HashMap<>();

    private record Draft(CaseId id, Metric primary, Map<String, Metric> secondary) {}

    TableRows(Path file) {
        this.file = file;
    }

    /** Refuses a table too long to hold. */
    void checkCount(int rows, int line) {
        if (rows > MAX_ROWS) {
            throw refusal(line, "the table has more than " + MAX_ROWS + " rows, which is the limit");
        }
    }

    /** Takes rows in the file's order, in which a case comes before its metrics. */
    void add(int line, CaseId row, Metric metric) {
        String[] caseAndMetric = row.benchmark().split(":", 2);
        CaseId id = new CaseId(caseAndMetric[0], row.mode(), row.threads(), row.params());
        if (caseAndMetric.length == 1) {
            JmhFile.objection(id, metric.unit(), drafts.size() + 1).ifPresent(problem -> {
                throw refusal(line, problem);
            });
            Draft draft = new Draft(id, metric, new HashMap<>());
            drafts.add(draft);
            latest.put(id, draft);
            return;
        }
        Draft owner = latest.get(id);
        if (owner == null) {
            throw refusal(line, row.benchmark() + " does not come after its benchmark's own row");
        }
        JmhFile.secondaryName(caseAndMetric[1]).ifPresent(name -> owner.secondary.put(name, metric));
    }

    List<Measurement> measurements() {
        return drafts.stream()
                .map(draft -> new Measurement(draft.id, draft.primary, draft.secondary, null, List.of(), Map.of()))
                .toList();
    }

    UnreadableFileException refusal(int line, String problem) {
        return new UnreadableFileException(
                file, "line " + line + ": " + problem + ". Give the whole file as JMH wrote it.");
    }
}
