package dev.tensormark.workload.dataset;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import dev.tensormark.serve.text.Djl;
import java.util.Map;

/** A batch's number columns as PyTorch tensors, through DJL. It needs the {@code tensors} Maven profile. */
public final class PyTorchFormat {
    private PyTorchFormat() {}

    /** Copies on the CPU, which are closed with the batch. */
    public static Map<String, NDArray> of(Batch batch) {
        NDManager manager = batch.own(Loaded.ENGINE.newBaseManager(Device.cpu()));
        return Numbers.byName(
                batch,
                field -> Numbers.<NDArray>convert(
                        batch, field, manager::create, manager::create, manager::create, manager::create));
    }

    private static final class Loaded {
        static final Engine ENGINE = load();

        private static Engine load() {
            Djl.keepOffline();
            return Engine.getEngine("PyTorch");
        }
    }
}
