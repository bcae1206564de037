package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import dev.tensormark.suite.setup.OpenVinoSetup;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "setup",
        description = "Install an engine. The only command that uses the network.",
        synopsisSubcommandLabel = "ENGINE")
final class SetupCommand extends Subcommand {

    @Command(
            name = "openvino",
            description =
                    "Install a pinned OpenVINO into the user's cache folder, with micromamba, mamba, conda or pip.")
    int openvino(
            @Option(names = "--if-missing", description = "Do nothing if any OpenVINO is found.") boolean ifMissing) {
        Optional<OpenVinoInstall> found = ifMissing ? existing() : Optional.empty();
        try {
            OpenVinoInstall install = found.isPresent() ? found.get() : OpenVinoSetup.install(terminal::progress);
            terminal.progress("OpenVINO's library: " + install.library());
            return ExitStatus.OK;
        } catch (IOException e) {
            throw new UnavailableException("OpenVINO cannot be installed into the cache folder (" + e.getMessage()
                    + "). Set TENSORMARK_CACHE_DIR to a folder that you can write to.");
        }
    }

    private static Optional<OpenVinoInstall> existing() {
        try {
            return Optional.of(OpenVinoInstall.find());
        } catch (UnavailableException none) {
            return Optional.empty();
        }
    }
}
