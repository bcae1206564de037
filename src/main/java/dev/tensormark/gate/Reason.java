package dev.tensormark.gate;

import java.util.ServiceLoader;

/** Why something that was asked for ended as it did. A reason holds facts, and {@code report} has the words for them. */
public sealed interface Reason permits CaseReason, BudgetResult, OutputReason, SuiteReason {
    /** In a sentence or two for the user; empty where the verdict says it all. */
    default String text() {
        return Wording.OF_THE_REPORT.of(this);
    }

    /** Stored verdicts hold sentences, and {@code report} imports this package, so it is found as a service. */
    interface Wording {
        Wording OF_THE_REPORT = ServiceLoader.load(Wording.class, Wording.class.getClassLoader())
                .findFirst()
                .orElseThrow(() ->
                        new IllegalStateException("Keep Tensormark's META-INF/services files when you repackage it."));

        String of(Reason reason);
    }
}
