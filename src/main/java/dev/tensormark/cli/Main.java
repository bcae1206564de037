package dev.tensormark.cli;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** The jar's entry point: one of our commands if its word comes first, and else JMH's own command line. */
public final class Main {
    private static final Set<String> NEED_NO_ENGINE = Set.of("report", "compare", "setup");
    private static final Set<String> ONLY_INFORM = Set.of("--help", "--version", "-h");

    private Main() {}

    public static void main(String[] args) {
        List<String> arguments = List.of(args);
        Terminal terminal = Terminal.system();
        boolean mayLoadEngines = (args.length == 0 || !NEED_NO_ENGINE.contains(args[0]))
                && arguments.stream().noneMatch(ONLY_INFORM::contains);
        OptionalInt relaunched = mayLoadEngines ? Relaunch.ifNeeded(arguments, terminal) : OptionalInt.empty();
        System.exit(relaunched.orElseGet(() -> execute(arguments, terminal)));
    }

    static int execute(List<String> arguments, Terminal terminal) {
        try {
            return !arguments.isEmpty() && Commands.startWith(arguments.get(0))
                    ? Commands.execute(arguments, terminal)
                    : new JmhCommandLine(terminal).execute(arguments);
        } catch (IOException | RuntimeException e) {
            return Failures.report(e, terminal);
        }
    }
}
