package dev.tensormark.suite;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Table;
import dev.tensormark.workload.cuda.Cuda;
import dev.tensormark.workload.inference.engine.EngineDevice;
import dev.tensormark.workload.inference.openvino.OpenVinoInstall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "devices", description = "List the engines and devices here, and why any is unavailable.")
final class DevicesCommand extends Subcommand implements Callable<Integer> {

    @Override
    public Integer call() throws IOException {
        List<EngineDevice> devices = new ArrayList<>(EngineDevice.all());
        devices.add(cuda());
        Table table = new Table(
                "Engines and devices",
                List.of(
                        Table.Column.of("Engine", devices, EngineDevice::engine),
                        Table.Column.of("Version", devices, device -> requireNonNullElse(device.version(), "")),
                        Table.Column.of("Device", devices, EngineDevice::device),
                        Table.Column.of("Status", devices, device -> device.available() ? "available" : "unavailable"),
                        Table.Column.of("Name or reason", devices, EngineDevice::description)),
                whereOpenVinoIs());
        terminal().result(Document.of(table));
        return ExitStatus.OK;
    }

    private static EngineDevice cuda() {
        String reason = UnavailableException.reasonFrom(Cuda::deviceName);
        return new EngineDevice("jcuda", null, "cuda", reason == null, reason == null ? Cuda.deviceName() : reason);
    }

    private static List<String> whereOpenVinoIs() {
        try {
            return List.of("OpenVINO's library: " + OpenVinoInstall.find().library());
        } catch (UnavailableException shownInItsRow) {
            return List.of();
        }
    }
}
