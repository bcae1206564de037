package dev.tensormark.select;

import dev.tensormark.measure.turns.Declared;
import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.stream.Stream;

/**
 * A case as one side runs it.
 *
 * @param id without its mode, since one trace serves for all modes
 * @param jvmArgs those of its annotations, its build and its profile
 * @param shots how many single shots a trace takes, each of {@code batch} calls; 0 in any other mode
 */
public record TracedCase(CaseId id, List<String> jvmArgs, int shots, int batch) {
    /** A second shot finds what the first one left, and so takes the paths of all later ones. */
    private static final int MOST_SHOTS = 2;

    public static TracedCase of(CaseId id, Declared declared, List<String> jvmArgs) {
        return new TracedCase(
                new CaseId(id.benchmark(), "", id.threads(), id.params()),
                Stream.concat(declared.jvmArgs().stream(), jvmArgs.stream()).toList(),
                id.mode().equals("ss") ? Math.min(MOST_SHOTS, declared.warmUpShots() + declared.shots()) : 0,
                declared.measurement().batch());
    }
}
