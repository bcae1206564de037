package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.project.GitBuilds;
import java.io.IOException;
import java.util.Optional;

/** Work that builds commits and compares them. It gives nothing after an interruption. */
interface Measuring<T> {
    Optional<T> on(AbComparison lockstep, GitBuilds builds) throws IOException;

    /** Leaves no process or temporary file behind. */
    static <T> Optional<T> with(
            AbRequest request, BuildOptions building, WholeJvm jvm, Terminal terminal, Measuring<T> work)
            throws IOException {
        try (Scratch scratch = new Scratch();
                AbComparison lockstep = new AbComparison(request, scratch, jvm, terminal::progress)) {
            return work.on(lockstep, building.builds(scratch, request.selection(), terminal));
        } catch (BadInputException e) {
            if (jvm.isRequested()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
