package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.measure.turns.Declared;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.select.Impact;
import dev.tensormark.select.Selector;
import dev.tensormark.select.TracedCase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What differs between two sides for each case. A case is traced when the answer depends on what it runs. Owns the selector. */
final class SideChanges implements AutoCloseable {
    private final Side base;
    private final Side next;
    private final Selector.Means means;

    /** Whether the sides are one jar with the same files, so that nothing need be read to compare them. */
    private final boolean sameBuild;

    private final Interruption interruption;

    /** The declared settings of the base's benchmarks, and then of the new side's. */
    private final List<Function<CaseId, Declared>> declared;

    private @Nullable Selector selector;

    SideChanges(
            Side base,
            Side next,
            List<Function<CaseId, Declared>> declared,
            Selector.Means means,
            Interruption interruption)
            throws IOException {
        this.declared = declared;
        this.interruption = interruption;
        this.base = base;
        this.next = next;
        this.means = means;
        sameBuild = base.classPath().equals(next.classPath()) && Objects.equals(base.files(), next.files());
        selector = sameBuild ? null : new Selector(base, next, means);
    }

    private Selector selector() throws IOException {
        if (selector == null) {
            selector = new Selector(base, next, means);
        }
        return selector;
    }

    /** Traces all of these at once, for {@link #impact}. It stops early once the time is up. */
    void trace(List<PlannedCase> cases, BooleanSupplier timeIsUp) throws IOException {
        selector().trace(pairsOf(cases), true, () -> interruption.isRequested() || timeIsUp.getAsBoolean());
    }

    /** Traces in one batch the cases that {@link #edit} would otherwise trace one by one. */
    void traceIfEdited(List<PlannedCase> cases, BooleanSupplier timeIsUp) throws IOException {
        if (!sameBuild && selector().benchmarksWereEdited()) {
            selector().trace(pairsOf(cases), false, () -> interruption.isRequested() || timeIsUp.getAsBoolean());
        }
    }

    Impact impact(PlannedCase planned) throws IOException {
        return selector().impact(pairOf(planned));
    }

    /** Renames the impact's parts, so that parts of two modules are equal only if they hold the same change. */
    Impact acrossModules(Impact impact) throws IOException {
        return selector().acrossModules(impact);
    }

    Map<Selector.ChangedMethod, Boolean> coverage() throws IOException {
        return selector().coverage();
    }

    /** Whether the change under test can be why a case fails on one side only. */
    boolean canBeRepaired(PlannedCase planned) throws IOException {
        return base.hasTheJvmOf(next) && (edit(planned).isPresent() || inOtherCode(planned));
    }

    /** What differs in the benchmark's own classes or settings. */
    Optional<String> edit(PlannedCase planned) throws IOException {
        if (!base.settings().equals(next.settings())) {
            return Optional.of("the build's settings for JMH");
        }
        traceIfEdited(List.of(planned), () -> false);
        return sameBuild ? Optional.empty() : selector().edit(pairOf(planned));
    }

    /** Whether the case may run changed code, or read changed files, outside the benchmark's own classes. */
    boolean inOtherCode(PlannedCase planned) throws IOException {
        if (sameBuild) {
            return !base.hasTheJvmOf(next);
        }
        selector().trace(List.of(pairOf(planned)), false, interruption::isRequested);
        return selector().touchesOtherCode(pairOf(planned));
    }

    private List<Selector.Pair> pairsOf(List<PlannedCase> cases) {
        return cases.stream()
                .filter(planned -> planned.next() != null)
                .map(this::pairOf)
                .toList();
    }

    private Selector.Pair pairOf(PlannedCase planned) {
        return new Selector.Pair(
                planned.base() == null ? null : traced(0, planned.base(), planned),
                traced(1, requireNonNull(planned.next()), planned));
    }

    private TracedCase traced(int side, CaseId id, PlannedCase planned) {
        return TracedCase.of(
                id,
                declared.get(side).apply(id).under(planned.entry().settings()),
                planned.entry().jvmArgs());
    }

    @Override
    public void close() {
        if (selector != null) {
            selector.close();
        }
    }
}
