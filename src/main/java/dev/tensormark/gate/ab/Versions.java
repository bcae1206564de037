package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Scratch;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Variants of the two sides, for a benchmark that was edited or that fails on the base. Owns their hosts and their folder. */
final class Versions implements AutoCloseable {
    private final Side base;
    private final Side next;
    private final BiFunction<Side, Side, PairedSides> matchups;
    private final Map<Way, PairedSides> made = new EnumMap<>(Way.class);
    private @Nullable Scratch scratch;

    enum Way {
        /** Each side runs its own benchmarks. */
        AS_THEY_ARE,
        /** The same, and the base gets the files that only the new side has. */
        WITH_NEW_FILES,
        /** The same, and neither gets the user's ignored and untracked files. */
        WITHOUT_USERS_FILES,
        /** The same, and the base gets none of the JVM options that the user gave it. */
        WITHOUT_BASE_OPTIONS,
        BASE_BENCHMARK_ON_BOTH,
        NEW_BENCHMARK_ON_BOTH;

        /** The case with the parameters that the benchmark in use has. A side keeps its own value of each. */
        PlannedCase applyTo(PlannedCase planned) {
            CaseId ofBase = requireNonNullElse(planned.base(), requireNonNull(planned.next()));
            CaseId ofNew = requireNonNull(planned.next());
            if (this != BASE_BENCHMARK_ON_BOTH && this != NEW_BENCHMARK_ON_BOTH) {
                return planned;
            }
            CaseId donor = this == BASE_BENCHMARK_ON_BOTH ? ofBase : ofNew;
            UnaryOperator<CaseId> fit = own -> {
                Map<String, String> params = new TreeMap<>(donor.params());
                params.replaceAll(own.params()::getOrDefault);
                return new CaseId(donor.benchmark(), donor.mode(), donor.threads(), params);
            };
            return new PlannedCase(
                    planned.module(),
                    planned.id(),
                    fit.apply(ofBase),
                    fit.apply(ofNew),
                    planned.entry(),
                    planned.notes());
        }
    }

    Versions(Side base, Side next, BiFunction<Side, Side, PairedSides> matchups) {
        this.base = base;
        this.next = next;
        this.matchups = matchups;
        made.put(Way.AS_THEY_ARE, matchups.apply(base, next));
    }

    PairedSides asTheyAre() {
        return requireNonNull(made.get(Way.AS_THEY_ARE));
    }

    PairedSides get(Way way) throws IOException {
        if (!made.containsKey(way)) {
            made.put(
                    way,
                    switch (way) {
                        case AS_THEY_ARE -> asTheyAre();
                        case WITH_NEW_FILES -> matchups.apply(base.borrowingFilesFrom(next), next);
                        case WITHOUT_USERS_FILES ->
                            matchups.apply(base.withOnlyItsOwnFiles(), next.withOnlyItsOwnFiles());
                        case WITHOUT_BASE_OPTIONS -> matchups.apply(base.on(null, List.of()), next);
                        case BASE_BENCHMARK_ON_BOTH -> matchups.apply(base, next.underBenchmarksOf(base, folder(way)));
                        case NEW_BENCHMARK_ON_BOTH -> matchups.apply(base.underBenchmarksOf(next, folder(way)), next);
                    });
        }
        return requireNonNull(made.get(way));
    }

    /** Whether this variant changes anything for the base. */
    boolean changesTheBase(Way way) throws IOException {
        return !get(way).hosts.base.equals(base);
    }

    private Path folder(Way way) throws IOException {
        if (scratch == null) {
            scratch = new Scratch();
        }
        return scratch.path().resolve(way.name());
    }

    /** Ends the hosts, which start again when they are needed. */
    void rest() {
        made.values().forEach(PairedSides::close);
    }

    @Override
    public void close() {
        rest();
        if (scratch != null) {
            scratch.close();
        }
    }
}
