package dev.tensormark.cli;

import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.ab.Recording;
import dev.tensormark.gate.ab.Recordings;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.report.ReplayDocument;
import dev.tensormark.stats.PairedCosts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Work out verdicts again from the recordings of ab --out, and show each pair of forks.")
public final class ReplayCommand extends Subcommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "RECORDINGS",
            arity = "1..*",
            description = "Folders that ab --out wrote, or recordings from them.")
    List<Path> sources = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        for (Path source : sources) {
            for (Path file : Recordings.filesAt(source)) {
                Recording.Replay replay = Recordings.replay(file);
                Evidence evidence = replay.evidence();
                terminal.result(new ReplayDocument(
                        file.toString(),
                        evidence.findings().stream()
                                .map(finding -> Judge.verdict(finding, evidence))
                                .toList(),
                        rows(replay)));
            }
        }
        return ExitStatus.OK;
    }

    private static List<ReplayDocument.Pair> rows(Recording.Replay replay) {
        List<ReplayDocument.Pair> rows = new ArrayList<>();
        for (ForkPair pair : Stream.concat(replay.dropped().stream(), replay.counted().stream())
                .toList()) {
            rows.add(new ReplayDocument.Pair(
                    rows.size() + 1,
                    pair.ratio(),
                    PairedCosts.standardError(pair.base().turns(""), pair.next().turns("")),
                    times(pair.base()),
                    times(pair.next()),
                    pair.log().load(),
                    pair.wasWarm(),
                    rows.size() < replay.dropped().size()));
        }
        return rows;
    }

    private static ReplayDocument.Fork times(ForkResult fork) {
        return new ReplayDocument.Fork(
                fork.warmUp().seconds(), fork.seconds(), fork.compileSeconds(), fork.pausedSeconds());
    }
}
