package dev.tensormark.cli;

import java.io.IOException;
import java.util.List;

/** The entry point of both jars. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // A report may draw a figure, which must not look for a display.
        System.getProperties().putIfAbsent("java.awt.headless", "true");
        List<String> arguments = List.of(args);
        Terminal terminal = Terminal.system();
        System.exit(Edition.find().relaunch(arguments, terminal).orElseGet(() -> execute(arguments, terminal)));
    }

    static int execute(List<String> arguments, Terminal terminal) {
        try {
            return Edition.find().execute(arguments, terminal);
        } catch (IOException | RuntimeException e) {
            return Failures.report(e, terminal);
        }
    }
}
