package dev.tensormark.suite;

import dev.tensormark.cli.Failures;
import dev.tensormark.cli.Main;
import dev.tensormark.cli.Terminal;
import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;

/** The steps that {@code pom.xml} runs in the project's folder. */
final class MavenSteps {
    private MavenSteps() {}

    /** Takes  {@code check} or {@code gate} with the parts of a {@link MavenGate} and further options. */
    public static void main(String[] args) throws IOException {
        Path project = Path.of("").toAbsolutePath();
        MavenGate gate =
                new MavenGate(project, args[1], BooleanUtils.toBoolean(args[2]), args[3], args[4], Path.of(args[5]));
        if (args[0].equals("gate")) {
            Main.main(Stream.concat(gate.command().stream(), Stream.of(args).skip(6))
                    .toArray(String[]::new));
            return;
        }
        try {
            gate.check();
        } catch (BadInputException e) {
            System.exit(Failures.report(e, Terminal.system()));
        }
    }
}
