package dev.tensormark.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which cases the user asks for.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record Selection(
        List<String> patterns,
        List<String> params,
        @Nullable String shard) {
    public Selection {
        patterns = List.copyOf(patterns);
        params = List.copyOf(params);
        shard = new dev.tensormark.plan.Selection(patterns, params, shard).shard();
    }

    public boolean isEverything() {
        return moved().isEverything();
    }

    dev.tensormark.plan.Selection moved() {
        return new dev.tensormark.plan.Selection(patterns, params, shard);
    }
}
