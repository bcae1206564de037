package dev.tensormark.suite.capacity;

/**
 * The setting that the search found for one model, which is then fitted to each number of cameras.
 *
 * @param callSeconds of one call in a tight loop
 * @param anyBatch whether the batch may be trimmed
 */
record Choice(Demand demand, CameraSetting best, double callSeconds, boolean anyBatch) {

    Choice withStreams(int streams) {
        return new Choice(demand, best.withStreams(streams), callSeconds, anyBatch);
    }

    /** The cores that one camera keeps busy, if its calls must fit into so many seconds of each period. */
    double cores(double seconds) {
        return callSeconds * best.threads() / best.batch() / seconds;
    }

    /** The cameras that a tight loop serves on an idle machine. Part of a call counts if the batch can be trimmed to fit. */
    double estimate(boolean spread) {
        double calls = (spread ? demand.period().toNanos() / 1e9 : demand.limitSeconds()) / callSeconds;
        return (anyBatch ? calls : Math.floor(calls)) * best.batch() * best.streams();
    }

    /** Trims a free batch so that every stream makes the same number of full calls. */
    CameraSetting settingFor(int cameras, boolean spread) {
        int streams = Math.min(best.streams(), anyBatch ? cameras : (cameras - 1) / best.batch() + 1);
        if (!anyBatch) {
            return best.withStreams(streams);
        }
        int calls = streams * ((cameras - 1) / (streams * largestBatch(cameras, spread)) + 1);
        return new CameraSetting(best.model(), (cameras - 1) / calls + 1, best.threads(), streams);
    }

    /** Rounds down to where the last calls are full, and never below 1. */
    int wholeCalls(int most) {
        int unit = best.streams() * (anyBatch ? (most - 1) / (best.streams() * best.batch()) + 1 : best.batch());
        return most < unit ? most : most / unit * unit;
    }

    /** A window that arrives by itself waits for its batch to fill, and then for the call. Both get half of the deadline. */
    private int largestBatch(int cameras, boolean spread) {
        double perCamera = demand.period().toNanos() / 1e9 / cameras + callSeconds / best.batch();
        return spread
                ? (int) Math.max(1, Math.min(best.batch(), demand.deadline().toNanos() / 2e9 / perCamera))
                : best.batch();
    }
}
