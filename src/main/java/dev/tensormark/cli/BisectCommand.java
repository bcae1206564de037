package dev.tensormark.cli;

import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.gate.bisect.Bisection;
import dev.tensormark.project.Commit;
import dev.tensormark.project.ThisBuild;
import dev.tensormark.report.BisectDocument;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Strictness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "bisect",
        description = "Find the commit that made a benchmark slower. Works for any JMH suite.",
        footer = "%nExit status: 0 a commit or a range is confirmed, 2 bad input or usage, 3 no change is confirmed.")
public final class BisectCommand extends Subcommand implements Callable<Integer> {
    private Format format = Format.TEXT;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--good",
            paramLabel = "REF",
            required = true,
            description = "A commit from before the change. It must be an ancestor of the bad one.")
    String good = "";

    @Option(names = "--bad", paramLabel = "REF", description = "A commit that has the change; HEAD by default.")
    String bad = "HEAD";

    @Option(
            names = {"--all-parents", "--no-first-parent"},
            description = "Where a merge has the change, also search the branch that it brought in.")
    boolean intoMerges;

    @Option(names = "--restart", description = "Forget an interrupted search with the same options.")
    boolean restart;

    @Mixin
    BuildOptions building;

    @Option(names = "--jvm", paramLabel = "JDK", description = "The JVM of all forks. By default the one that builds.")
    @Nullable
    Path jvm;

    @Option(names = "--jvm-args", paramLabel = "OPTIONS", description = "Options for all forks.")
    List<String> jvmArgs = new ArrayList<>();

    @Mixin
    MeasuringOptions measuring;

    @Mixin
    ThresholdOptions judging;

    @Mixin
    OutOption out = new OutOption(BisectDocument.FILES);

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default), markdown, json or html.")
    void setFormat(String text) {
        format = Format.parse(text, BisectDocument.FORMATS);
    }

    @Override
    public Integer call() throws IOException {
        building.check();

        AbRequest comparison = measuring.request(
                null,
                GateRules.of(measuring.profile, null, judging.terms(List.of(), List.of()), proposal),
                /* budgets= */ false,
                /* explainEach= */ false);
        Bisection.Request request = new Bisection.Request(
                Commit.of(bad).lineFrom(Commit.of(good)),
                intoMerges,
                measuring.explain,
                identity(),
                restart || building.rebuild);
        out.check(folder -> BisectDocument.FILES.pathsIn(folder).anyMatch(Files::exists));
        Optional<BisectDocument> answer;
        try (WholeJvm whole = new WholeJvm()) {
            answer = Measuring.with(
                    comparison,
                    building,
                    whole,
                    terminal,
                    (lockstep, builds) -> new Bisection(
                                    request,
                                    lockstep,
                                    (commit, afresh) -> builds.ofCommit(commit, afresh)
                                            .map(side -> side.on(jvm, SideOptions.words(jvmArgs))),
                                    whole,
                                    terminal::progress)
                            .run()
                            .map(BisectDocument::new));
            if (answer.isEmpty()) {
                terminal.progress("Interrupted. The same command goes on from the last finished step.");
                return ExitStatus.INTERRUPTED;
            }
        }
        terminal.progress("");
        terminal.result(terminal.render(format, answer.get()));
        out.save(answer.get());
        return ExitStatus.of(List.of(answer.get().outcome()), Strictness.STRICT);
    }

    /** All that the steps depend on, besides the two commits. */
    private String identity() {
        Set<String> aside = Set.of("--good", "--bad", "--restart", "--rebuild", "--format", "--out");
        return Stream.concat(
                        Stream.of(
                                SystemUtils.USER_DIR,
                                SystemUtils.JAVA_HOME,
                                System.getenv("JAVA_HOME"),
                                ThisBuild.commit(),
                                measuring.cases.patterns),
                        spec.options().stream()
                                .filter(option -> !aside.contains(option.longestName()))
                                .map(option -> option.longestName() + option.originalStringValues()))
                .toList()
                .toString();
    }
}
