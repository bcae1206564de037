package dev.tensormark.suite;

import dev.tensormark.cli.Terminal;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.ShellWords;
import dev.tensormark.model.ModelInspection;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The inference cases that a model command's files and {@code -p} values stand for. */
final class ModelCases {
    static final String BENCHMARK = "MaskInferenceBenchmark\\.infer$";

    private ModelCases() {}

    /** The user's values, with sizes that run where the model leaves some open and the user gave none. */
    static List<String> withSizes(String file, List<String> params, Terminal terminal) {
        Set<String> given = new Selection(List.of(), params, null).overrides().keySet();
        if (given.contains("model")) {
            throw new BadInputException("Name the model as an argument, not with -p model.");
        }
        try {
            of(List.of(file), params);
            return params;
        } catch (BadInputException open) {
            if (given.contains("shape") || given.contains("inputs")) {
                throw open;
            }
            ModelInspection.Attempt attempt = ModelInspection.attempt(file);
            if (!attempt.inspection().guessed() || !attempt.inspection().runs()) {
                throw open;
            }
            Map<String, String> sizes = new LinkedHashMap<>(attempt.params());
            sizes.keySet().removeIf(name -> name.equals("model") || given.contains(name));
            terminal.warning("The model leaves sizes open, so this uses " + ShellWords.options(sizes)
                    + ". Give those that you deploy.");
            return Stream.concat(params.stream(), sizes.entrySet().stream().map(Object::toString))
                    .toList();
        }
    }

    static List<Planner.Placed> of(List<String> files, List<String> params) {
        Catalog catalog = new Catalog();
        Planner planner = new Planner(
                catalog, Profile.of(BENCHMARK, Map.of("model", files)), new Selection(List.of(), params, null));
        planner.checkSelection(catalog.all(), Set.of());
        return planner.cases(catalog.all(), Map.of()).stream()
                .flatMap(candidate -> planner.place(candidate).stream())
                .toList();
    }
}
