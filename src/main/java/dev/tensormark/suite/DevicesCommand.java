package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.serve.engine.EngineDevice;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import dev.tensormark.workload.cuda.Cuda;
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
        TableBuilder<EngineDevice> table = new TableBuilder<>("Engines and devices", devices)
                .text("Engine", EngineDevice::engine)
                .text("Version", EngineDevice::version)
                .text("Device", EngineDevice::device)
                .text("Status", device -> device.available() ? "available" : "unavailable")
                .text("Name or reason", EngineDevice::description);
        try {
            table.note("OpenVINO's library: " + OpenVinoInstall.find().library());
        } catch (UnavailableException e) {
            // Its row gives the reason.
        }
        terminal.result(Document.of(table.build()));
        return ExitStatus.OK;
    }

    private static EngineDevice cuda() {
        String reason = UnavailableException.reasonFrom(Cuda::deviceName);
        return new EngineDevice("jcuda", null, "cuda", reason == null, reason == null ? Cuda.deviceName() : reason);
    }
}
