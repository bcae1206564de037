package dev.tensormark.serve;

import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * What a streaming model carries from one call to the next, for one batch of cameras. It starts as zeros. Models that were
 * opened from the same settings can take turns with it, one call at a time.
 */
public final class State {
    private final AtomicBoolean inUse = new AtomicBoolean();
    final List<Carried> carried;
    private int read;

    /** Two buffers that change roles after every call, so that nothing is copied. */
    record Carried(int input, int output, List<Tensor> buffers) {
        boolean isLike(Carried other) {
            Tensor own = buffers.get(0);
            return input == other.input
                    && output == other.output
                    && own.type() == other.buffers.get(0).type()
                    && own.shape().equals(other.buffers.get(0).shape());
        }
    }

    State(List<Tensor> inputs, Map<Integer, Integer> outputsByInput) {
        carried = outputsByInput.entrySet().stream()
                .map(pair -> {
                    Tensor like = inputs.get(pair.getKey());
                    return new Carried(
                            pair.getKey(),
                            pair.getValue(),
                            Stream.generate(() -> Tensor.allocate(like.type(), like.shape()))
                                    .limit(2)
                                    .toList());
                })
                .toList();
    }

    /** Starts a new stream. */
    public void reset() {
        enter();
        carried.forEach(state -> state.buffers.forEach(buffer -> buffer.fill(() -> 0)));
        inUse.set(false);
    }

    /** A call that fails leaves the state as it was. */
    void run(Engine.Session session) {
        enter();
        try {
            bind(session, read);
            session.run();
            read = 1 - read;
        } finally {
            inUse.set(false);
        }
    }

    /** Goes by index, since an iterator would be allocated on the timed path. */
    void bind(Engine.Session session, int source) {
        for (int i = 0; i < carried.size(); i++) {
            Carried state = carried.get(i);
            session.bindInput(state.input, state.buffers.get(source));
            session.bindOutput(state.output, state.buffers.get(1 - source));
        }
    }

    boolean isLike(State other) {
        boolean alike = carried.size() == other.carried.size();
        for (int i = 0; alike && i < carried.size(); i++) {
            alike = carried.get(i).isLike(other.carried.get(i));
        }
        return alike;
    }

    private void enter() {
        if (!inUse.compareAndSet(false, true)) {
            throw new IllegalStateException("Another thread is using this state. Its calls must follow each other.");
        }
    }
}
