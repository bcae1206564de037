package dev.tensormark.run;

import dev.tensormark.result.GateRule;
import java.util.List;

/**
 * Reads a built-in profile or a user's file.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class ProfileReader {
    private ProfileReader() {}

    public static List<GateRule> gateRules(String nameOrFile) {
        return dev.tensormark.plan.ProfileReader.read(nameOrFile).gate();
    }
}
