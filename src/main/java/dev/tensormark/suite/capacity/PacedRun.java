package dev.tensormark.suite.capacity;

import dev.tensormark.measure.TaskFork;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.time.Duration;
import java.util.List;

/** The message that asks a fork to serve a number of cameras as their windows come. The reply has a result for each model. */
record PacedRun(List<CameraBox.Model> models, int cameras, boolean spread, Duration length)
        implements TaskFork.Task<List<PacedResult>> {
    @Override
    public List<PacedResult> run() {
        try (CameraBox box = new CameraBox(models, cameras)) {
            return box.pace(length, spread);
        }
    }
}
