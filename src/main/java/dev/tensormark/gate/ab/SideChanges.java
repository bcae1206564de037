package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.measure.turns.Declared;
import dev.tensormark.project.Reach;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between two sides for each case. Owns their class paths' open jars. */
final class SideChanges implements AutoCloseable {
    private final Side next;
    private final boolean sameJvm;
    /** Null where both are one jar. */
    private final @Nullable Reach reach;

    private final Function<CaseId, Declared> declared;

    /** The function knows the benchmarks of the new side. */
    SideChanges(Side base, Side next, Function<CaseId, Declared> declared) throws IOException {
        this.next = next;
        this.declared = declared;
        sameJvm = base.hasTheJvmOf(next);
        reach = base.classPath().equals(next.classPath()) && Objects.equals(base.files(), next.files())
                ? null
                : new Reach(base, next);
    }

    /** The first reason found why the case can have changed. */
    Optional<String> any(PlannedCase planned) throws IOException {
        if (!sameJvm) {
            return Optional.of("the sides' JVMs or their options differ");
        }
        if (!Objects.equals(planned.base(), planned.next())) {
            return Optional.of("its parameters differ");
        }
        return reach == null ? Optional.empty() : reach.change(harness(planned), texts(planned));
    }

    /** Whether the change under test can be why a case fails on one side only. */
    boolean canBeRepaired(PlannedCase planned) throws IOException {
        return sameJvm
                && reach != null
                && reach.change(harness(planned), texts(planned)).isPresent();
    }

    /** What differs in the benchmark's own classes or settings. */
    Optional<String> edit(PlannedCase planned) throws IOException {
        return reach == null ? Optional.empty() : reach.edit(harness(planned));
    }

    /** Whether anything else that it meets can have changed. */
    boolean inOtherCode(PlannedCase planned) throws IOException {
        return !sameJvm
                || (reach != null
                        && reach.changeInOtherCode(harness(planned), texts(planned))
                                .isPresent());
    }

    private String harness(PlannedCase planned) {
        return declared.apply(requireNonNull(planned.next())).harness();
    }

    private List<String> texts(PlannedCase planned) {
        return Stream.of(
                        planned.id().params().values(),
                        planned.entry().jvmArgs(),
                        next.jvmArgs(),
                        next.settings().jmhOptions())
                .flatMap(Collection::stream)
                .toList();
    }

    @Override
    public void close() {
        if (reach != null) {
            reach.close();
        }
    }
}
