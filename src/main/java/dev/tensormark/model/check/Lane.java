package dev.tensormark.model.check;

import dev.tensormark.model.sample.Feed;
import dev.tensormark.serve.Loader;
import dev.tensormark.serve.Model;
import dev.tensormark.serve.State;
import java.util.stream.IntStream;

/** The calls of one batch of cameras: its place in the samples, and its state. Any stream's model may make the next call. */
public final class Lane {
    private final Feed feed;
    private final int[] stepping;
    private final State state;
    private long calls;

    /** Its first call gets the sample at {@code start}. */
    Lane(Subject subject, Feed feed, int start) {
        this.feed = feed;
        calls = start;
        stepping = IntStream.range(0, feed.samples().size())
                .filter(subject.samples()::hasSamples)
                .toArray();
        state = subject.loader().newState();
    }

    /** Points the model at the next sample, which is not copied, and runs it. */
    public void call(Model model) {
        for (int input : stepping) {
            Loader.sessionOf(model).bindInput(input, feed.at(input, calls));
        }
        calls++;
        model.run(state);
    }
}
