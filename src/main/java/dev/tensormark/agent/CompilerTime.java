package dev.tensormark.agent;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** The compilers' work that a fork's benchmark may have caused. */
final class CompilerTime {
    /** Then a method is compiled while its caller waits, so what is compiled between turns is the turn-taking's own code. */
    private final boolean blocking =
            ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xbatch");

    private long beforeTurn;
    private long inTurns;

    void beginTurn() {
        beforeTurn = total();
    }

    /** Returns the milliseconds since the fork's start. */
    long endTurn() {
        long now = total();
        inTurns += now - beforeTurn;
        return blocking ? inTurns : now;
    }

    private static long total() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }
}
