package dev.tensormark.run;

import java.util.Map;

/**
 * Carries what a fixture found from its fork to the run.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class FixtureFacts {
    private FixtureFacts() {}

    public static void publish(Map<String, Object> facts) {
        dev.tensormark.fork.FixtureFacts.publish(facts);
    }
}
