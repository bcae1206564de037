package dev.tensormark.cli;

import dev.tensormark.common.Secrets;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.SystemUtils;

/** The entry point of both jars. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // A report may draw a figure, which must not look for a display.
        System.getProperties().putIfAbsent("java.awt.headless", "true");
        List<String> arguments = List.of(args);
        Terminal terminal = Terminal.system();
        Secrets.learn(ManagementFactory.getRuntimeMXBean().getInputArguments(), System.getenv());
        Secrets.learn(arguments, Map.of());
        Edition edition = Edition.find();
        System.exit(reporting(terminal, () -> {
            // Under a locale that cannot spell the working folder, the JDK's own classes fail in many ways.
            Path unused = Path.of(SystemUtils.USER_DIR);
            OptionalInt elsewhere = edition.relaunch(arguments, terminal);
            return elsewhere.isPresent() ? elsewhere.getAsInt() : edition.execute(arguments, terminal);
        }));
    }

    static int execute(List<String> arguments, Terminal terminal) {
        return reporting(terminal, () -> Edition.find().execute(arguments, terminal));
    }

    private static int reporting(Terminal terminal, IOSupplier<Integer> command) {
        try {
            return command.get();
        } catch (IOException | RuntimeException e) {
            return Failures.report(e, terminal);
        }
    }
}
