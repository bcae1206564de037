package dev.tensormark.report;

import dev.tensormark.result.Environment;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The lines at the head of a report that say what was run, when and on what. */
final class RunSummary {
    private static final double GIBIBYTE = 1L << 30;

    private RunSummary() {}

    static List<String> of(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of("JMH results from " + results.source());
        }
        Environment machine = run.environment();
        List<String> lines = new ArrayList<>();
        lines.add("Run of " + run.started() + ", profile " + run.profile()
                + (run.shard() == null ? "" : ", shard " + run.shard())
                + (run.commit() == null ? "" : ", commit " + run.commit().replaceFirst("(?<=^.{12})[0-9a-f]+", "")));
        lines.add(String.format(
                Locale.ROOT,
                "%s, %d %s, %.0f GiB; %s; %s",
                machine.cpu(),
                machine.cores(),
                machine.cores() == 1 ? "core" : "cores",
                machine.memoryBytes() / GIBIBYTE,
                machine.os(),
                machine.jvm()));
        if (run.finished() == null) {
            lines.add("This run is unfinished.");
        } else if (results.measurements().isEmpty()) {
            lines.add("Nothing was measured.");
        }
        return lines;
    }
}
