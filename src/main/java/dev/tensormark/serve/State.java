package dev.tensormark.serve;

import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.graph.Tensor;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What a streaming model carries from one call to the next, for one batch of cameras. It starts as zeros. Models that were
 * opened from the same settings can take turns with it, one call at a time.
 *
 * <p>It lies on the Java heap, and no model refers to it, so it needs no closing.
 */
public final class State {
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final List<Tensor> values;

    State(List<Tensor> values) {
        this.values = values;
    }

    /** Starts a new stream. */
    public void reset() {
        enter();
        values.forEach(tensor -> tensor.fill(() -> 0));
        inUse.set(false);
    }

    /**
     * Makes a call that reads the state from one list of the model's buffers, and writes it to the other. A call that fails leaves
     * the state as it was. Loops go by index, since an iterator would be allocated on the timed path.
     */
    void run(Engine.Session session, List<Tensor> before, List<Tensor> after) {
        enter();
        try {
            for (int i = 0; i < values.size(); i++) {
                copy(values.get(i), before.get(i));
            }
            session.run();
            for (int i = 0; i < values.size(); i++) {
                copy(after.get(i), values.get(i));
            }
        } finally {
            inUse.set(false);
        }
    }

    boolean fits(List<Tensor> buffers) {
        boolean alike = values.size() == buffers.size();
        for (int i = 0; alike && i < values.size(); i++) {
            alike = values.get(i).type() == buffers.get(i).type()
                    && values.get(i).shape().equals(buffers.get(i).shape());
        }
        return alike;
    }

    private static void copy(Tensor from, Tensor to) {
        to.memory().put(0, from.memory(), 0, to.memory().capacity());
    }

    private void enter() {
        if (!inUse.compareAndSet(false, true)) {
            throw new IllegalStateException("Another thread is using this state. Its calls must follow each other.");
        }
    }
}
