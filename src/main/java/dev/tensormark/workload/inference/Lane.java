package dev.tensormark.workload.inference;

import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The calls of one batch of cameras: its place in the samples, and its state. Each state has two buffers, one read and one
 * written, which change roles after every call. Any session of the model may make the next call, one at a time.
 */
final class Lane {
    private final Feed feed;
    private final int[] stepping;
    private final List<State> states = new ArrayList<>();
    private long calls;

    private record State(int input, int output, List<Tensor> buffers) {}

    /** Its first call gets the sample at {@code start}. */
    Lane(Feed feed, int start) {
        this.feed = feed;
        calls = start;
        stepping = IntStream.range(0, feed.samples().size())
                .filter(input -> feed.samples().get(input).size() > 1)
                .toArray();
        feed.carried().forEach((input, output) -> {
            Tensor like = feed.at(input, 0);
            states.add(new State(
                    input,
                    output,
                    Stream.generate(() -> Tensor.allocate(like.type(), like.shape()))
                            .limit(2)
                            .toList()));
        });
    }

    /** Points the session at the next call's buffers. Nothing is copied. */
    void bindNext(Engine.Session session) {
        for (int input : stepping) {
            session.bindInput(input, feed.at(input, calls));
        }
        bindState(session, (int) (calls++ % 2));
    }

    /** Lets a session wrap the state's buffers now, so that no timed call has to. */
    void introduceTo(Engine.Session session) {
        bindState(session, 0);
        bindState(session, 1);
    }

    /** An index, since an iterator would be allocated on the timed path. */
    private void bindState(Engine.Session session, int read) {
        for (int i = 0; i < states.size(); i++) {
            State state = states.get(i);
            session.bindInput(state.input, state.buffers.get(read));
            session.bindOutput(state.output, state.buffers.get(1 - read));
        }
    }
}
