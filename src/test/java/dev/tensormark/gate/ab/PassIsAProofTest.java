package dev.tensormark.gate.ab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.gate.Acceptance;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.StoredComparison;
import dev.tensormark.gate.Terms;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.project.Settings;
import dev.tensormark.project.Side;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Draws what is true of a change and what goes wrong in measuring it, and holds the exit status against that truth. */
class PassIsAProofTest {
    private static final int DRAWS = 400;
    private static final int QUICK_DRAWS = 20;
    private static final List<String> ACCEPTANCES = List.of("", "", "", "first", "first 50%", "second");

    @TempDir
    Path folder;

    private enum Live {
        NONE,
        REMOVED,
        ADDED,
        NEW_FAILS,
        NEW_FAILS_ONCE,
        BASE_FAILS,
        BASE_FAILS_ONCE,
        STEADYING_BREAKS_THE_BASE,
        BOTH_FAIL,
        NOISY,
        NEVER_WARM,
        NO_TIME,
        NO_TOTAL_TIME,
        BUSY_THREADS,
        RECOMPILES,
        METRIC_LACKING,
        METRIC_GREW
    }

    private enum Stored {
        NONE,
        CRASHED,
        ADDED,
        CONTRADICTS,
        NOT_A_NUMBER,
        NO_RAW_DATA,
        ONE_FORK,
        NOISY,
        METRIC_LACKING,
        BUDGET_BROKEN,
        BUDGET_UNCHECKABLE,
        BUDGET_OF_NO_CASE
    }

    @Test
    void abPassesOnlyWhatIsClearedAcceptedOrTrulyNew() throws IOException {
        checkAb(0, QUICK_DRAWS);
    }

    /** Many draws start JVMs to trace the cases. */
    @Test
    @Tag("slow")
    void abDoesSoInManyMoreDraws() throws IOException {
        checkAb(QUICK_DRAWS, DRAWS);
    }

    private void checkAb(int firstSeed, int endOfSeeds) throws IOException {
        Set<Integer> statuses = new HashSet<>();
        for (int seed = firstSeed; seed < endOfSeeds; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Live trouble = draw(random, List.of(Live.values()));
            SideFailure.Kind kind = draw(random, List.of(SideFailure.Kind.values()));
            double slowdown = draw(random, List.of(0.7, 1.0, 1.0, 1.3, 4.0));
            String accepted = draw(random, ACCEPTANCES);
            boolean codeDiffers = random.nextBoolean();
            Comparisons sides = sides(trouble, kind, slowdown, codeDiffers, random);
            sides.accepted = acceptances(accepted);

            Verdicts verdicts = throughShards(sides, random.nextInt(1, 4));
            int status = ExitStatus.of(verdicts.outcomes(), Strictness.STRICT);

            double truth = slowdown * (trouble == Live.BUSY_THREADS ? 3 : trouble == Live.RECOMPILES ? 1.11 : 1);
            boolean mayPass = switch (trouble) {
                case REMOVED -> accepted.equals("first");
                case ADDED -> true;
                case BASE_FAILS -> codeDiffers && kind == SideFailure.Kind.BROKE;
                case NEW_FAILS, BOTH_FAIL, NEVER_WARM, METRIC_LACKING -> false;
                case NEW_FAILS_ONCE -> kind == SideFailure.Kind.KILLED && isWithin(truth, accepted);
                case METRIC_GREW -> accepted.equals("first");
                default -> isWithin(truth, accepted);
            };
            String drawn = "seed %d: %s, %s, %s, '%s'".formatted(seed, trouble, kind, slowdown, accepted);
            check(status, mayPass, trouble == Live.NONE, verdicts, drawn);
            statuses.add(status);
        }
        assertThat(statuses).containsExactlyInAnyOrder(0, 1, 3);
    }

    @Test
    void compareDoesTheSame() throws IOException {
        Set<Integer> statuses = new HashSet<>();
        for (int seed = 0; seed < DRAWS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Stored trouble = draw(random, List.of(Stored.values()));
            double slowdown = draw(random, List.of(0.4, 1.0, 1.0, 1.3, 4.0));
            String accepted = draw(random, ACCEPTANCES);
            String other = entry("second", 1, forks(1, 0.001));
            String before = entry("first", 1, forks(1, 0.001));
            String after = switch (trouble) {
                case CRASHED -> entry("third", 1, forks(1, 0.001));
                case CONTRADICTS -> entry("first", slowdown, forks(3 * slowdown, 0.001));
                case NOT_A_NUMBER -> before.replace("'score':1.0", "'score':'NaN'");
                case NO_RAW_DATA -> entry("first", slowdown, "");
                case ONE_FORK -> entry("first", slowdown, "[" + slowdown + "]");
                default -> entry("first", slowdown, forks(slowdown, trouble == Stored.NOISY ? 0.3 : 0.001));
            };
            List<GateRule> rules = switch (trouble) {
                case BUDGET_BROKEN -> budget("first", "mean", 1e-9);
                case BUDGET_UNCHECKABLE -> budget("first", "p99", 1);
                case BUDGET_OF_NO_CASE -> budget("frist", "mean", 1);
                default -> budget("first", "mean", 1);
            };

            Verdicts verdicts = StoredComparison.of(
                    JmhFiles.write(
                            folder.resolve("base.json"),
                            trouble == Stored.ADDED ? new String[] {other} : new String[] {other, before}),
                    JmhFiles.write(folder.resolve("new.json"), other, after),
                    new Terms(
                            0.05,
                            List.of(),
                            trouble == Stored.METRIC_LACKING ? Set.of(ExtraMetric.ALLOCATION) : Set.of(),
                            acceptances(accepted),
                            List.of()),
                    rules);
            int status = ExitStatus.of(verdicts.outcomes(), Strictness.STRICT);

            boolean mayPass = switch (trouble) {
                case NONE, NOISY -> isWithin(slowdown, accepted);
                case ADDED -> true;
                case CRASHED, NO_RAW_DATA, ONE_FORK -> accepted.equals("first");
                default -> false;
            };
            check(
                    status,
                    mayPass,
                    trouble == Stored.NONE,
                    verdicts,
                    "seed %d: %s, %s, '%s'".formatted(seed, trouble, slowdown, accepted));
            statuses.add(status);
        }
        assertThat(statuses).containsExactlyInAnyOrder(0, 1, 3);
    }

    private static void check(int status, boolean mayPass, boolean untroubled, Verdicts verdicts, String drawn) {
        if (status == 0) {
            assertThat(mayPass)
                    .as("%s gave %s", drawn, Comparisons.outcomes(verdicts))
                    .isTrue();
            assertThat(verdicts.unchecked().all()).as(drawn).isEmpty();
            assertThat(verdicts.cases())
                    .as(drawn)
                    .allMatch(one -> Set.of(Verdict.ACCEPTED, Verdict.ADDED).contains(one.verdict())
                            || one.estimate().high() <= 1 + one.threshold());
        } else if (untroubled) {
            assertThat(mayPass)
                    .as("%s gave %s", drawn, Comparisons.outcomes(verdicts))
                    .isFalse();
        }
    }

    private Comparisons sides(
            Live trouble, SideFailure.Kind kind, double slowdown, boolean codeDiffers, SplittableRandom random)
            throws IOException {
        Comparisons sides = new Comparisons() {};
        FakeSide base = sides.base;
        FakeSide next = sides.next;
        base.flags = FakeSide.HOTSPOT;
        next.flags = FakeSide.HOTSPOT;
        base.failure = kind;
        next.failure = kind;
        next.slower = Map.of("first", slowdown);
        sides.maxTime = Duration.ofSeconds(30);
        if (codeDiffers) {
            sides.baseSide = side("base");
            sides.newSide = side("new");
        }
        switch (trouble) {
            case NONE -> {}
            case REMOVED -> next.listed.remove(0);
            case ADDED -> {
                base.listed.remove(0);
                base.failsIn = "first";
                base.failure = SideFailure.Kind.BROKE;
            }
            case NEW_FAILS, NEW_FAILS_ONCE -> {
                next.failsIn = "first";
                next.failuresLeft = trouble == Live.NEW_FAILS ? Integer.MAX_VALUE : 1;
            }
            case BASE_FAILS, BASE_FAILS_ONCE, STEADYING_BREAKS_THE_BASE, BOTH_FAIL -> {
                base.failsIn = "first";
                base.failuresLeft = trouble == Live.BASE_FAILS_ONCE ? 1 : Integer.MAX_VALUE;
                base.failsOnlyIfSteadied = trouble == Live.STEADYING_BREAKS_THE_BASE;
                next.failsIn = trouble == Live.BOTH_FAIL ? "first" : "";
            }
            case NOISY -> next.spread = 0.1;
            case NEVER_WARM -> {
                next.compilesFor = 1000;
                sides.maxTime = Duration.ofSeconds(5);
            }
            case NO_TIME -> sides.maxTime = Duration.ofMillis(100);
            case NO_TOTAL_TIME -> {
                sides.totalTime = Duration.ofSeconds(3);
                sides.newSide = sides.newSide.on(null, List.of("-Xss2m"));
            }
            case BUSY_THREADS -> {
                next.restless = true;
                next.canBeSuspended = random.nextBoolean();
                base.rival = next;
            }
            case RECOMPILES -> {
                next.recompilesEvery = 0.3;
                sides.warmUp = Duration.ofSeconds(1);
            }
            case METRIC_LACKING, METRIC_GREW -> {
                sides.metrics = Set.of(ExtraMetric.ALLOCATION);
                base.bytes = 100;
                next.bytes = trouble == Live.METRIC_GREW ? 200 : -1;
            }
        }
        return sides;
    }

    /** Its settings are its own, so that a change can explain a repair. */
    private Side side(String name) throws IOException {
        return new Side(
                name,
                Files.createDirectories(folder.resolve(name)).toString(),
                Side.ofThisJar().java(),
                List.of(),
                null,
                new Settings(List.of(name), List.of(), Map.of()),
                Set.of());
    }

    /** As the jobs of a matrix hand them on. With three, one shard has no case. */
    private Verdicts throughShards(Comparisons sides, int shards) throws IOException {
        List<Path> files = new ArrayList<>();
        for (int i = 1; i <= shards; i++) {
            Verdicts part =
                    sides.compare("", shards == 1 ? null : i + "/" + shards).orElseThrow();
            files.add(Files.writeString(folder.resolve(i + ".json"), new VerdictReport(part, true).toJson()));
        }
        return Verdicts.readAll(files);
    }

    private static boolean isWithin(double slowdown, String accepted) {
        return accepted.equals("first") || slowdown <= (accepted.equals("first 50%") ? 1.5 : 1.05);
    }

    private static List<Acceptance> acceptances(String text) {
        return text.isEmpty() ? List.of() : List.of(Acceptance.parse(text, "--accept"));
    }

    private static List<GateRule> budget(String include, String name, double limit) {
        return List.of(new GateRule(include, Map.of(), null, Map.of(name, limit)));
    }

    private static String entry(String method, double score, String forks) {
        return JmhFiles.entry("a.B." + method, "avgt", "", "ms/op", score, "'rawData':[" + forks + "]");
    }

    private static String forks(double mean, double step) {
        return IntStream.rangeClosed(-2, 2)
                .mapToObj(i -> "[" + mean * (1 + i * step) + "]")
                .collect(joining(","));
    }

    private static <T> T draw(SplittableRandom random, List<T> among) {
        return among.get(random.nextInt(among.size()));
    }
}
