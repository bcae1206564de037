package dev.tensormark.cli;

import dev.tensormark.testing.ChildJvm;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Runs a command that starts no fork inside the tests' own JVM. */
public final class InProcess {
    private InProcess() {}

    public static ChildJvm.Exit tensormark(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status =
                Main.execute(List.of(arguments), new Terminal(new PrintWriter(out, true), new PrintWriter(err, true)));
        return new ChildJvm.Exit(status, out.toString(), err.toString());
    }
}
