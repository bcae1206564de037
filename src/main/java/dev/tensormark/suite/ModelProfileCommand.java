package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.plan.Planner;
import dev.tensormark.report.content.Document;
import dev.tensormark.result.CaseId;
import dev.tensormark.workload.inference.OperatorProfile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "profile",
        description =
                "Show where a model's time goes, by operator and by node. Several models, engines or precisions stand side by side.")
final class ModelProfileCommand extends Subcommand implements Callable<Integer> {
    private static final int MAX_CASES = 6;

    @Parameters(paramLabel = "FILE", arity = "1..2", description = "A model, and perhaps another to set beside it.")
    List<String> files = new ArrayList<>();

    @Option(names = "-p", paramLabel = "NAME=V1,V2", description = "As for run.")
    List<String> params = new ArrayList<>();

    @Option(names = "--top", paramLabel = "N", description = "How many nodes to list; 15 by default.")
    String top = "15";

    @Override
    public Integer call() throws IOException {
        int nodes = Values.wholeNumber("--top", top, 1, 100_000);
        List<Planner.Placed> planned = ModelCases.of(files, ModelCases.withSizes(files.get(0), params, terminal));
        List<CaseId> cases = planned.stream()
                .filter(placed -> placed.unavailable() == null)
                .map(Planner.Placed::id)
                .toList();
        if (cases.isEmpty()) {
            UnavailableException.throwIfAny(planned.get(0).unavailable());
        }
        if (cases.size() > MAX_CASES) {
            throw new BadInputException("These values make " + cases.size() + " cases, and at most " + MAX_CASES
                    + " fit side by side. Give fewer.");
        }
        Function<CaseId, String> labels =
                CaseId.labels(planned.stream().map(Planner.Placed::id).toList());
        planned.stream()
                .filter(placed -> placed.unavailable() != null)
                .forEach(placed ->
                        terminal.warning(labels.apply(placed.id()) + " is unavailable: " + placed.unavailable()));
        List<Map<String, String>> each = cases.stream().map(CaseId::params).toList();
        terminal.result(Document.of(List.of(), new ProfileTables(each, OperatorProfile.of(each)).all(nodes)));
        return ExitStatus.OK;
    }
}
