package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Scratch;
import dev.tensormark.project.Side;
import dev.tensormark.project.Workspace;
import dev.tensormark.result.CaseId;
import dev.tensormark.testing.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real tracing JVMs, on a suite with a case for each of the {@link Traps}. */
class SelectorTest {
    private static final String BENCHMARKS = """
            package suite;
            import org.openjdk.jmh.annotations.*;
            @State(Scope.Benchmark) public class Bench {
                @Param({}) String value;
                Runnable trap;
                @Setup public void find() throws Exception {
                    if (!value.matches("[0-9]+")) trap = (Runnable) Class.forName("traps." + value + ".G").getConstructor().newInstance();
                }
                @Benchmark public void trap() { trap.run(); }
                @Benchmark public Object sized() { return Library.work(Integer.parseInt(value)); }
                @Benchmark public void broken() { Object none = trap; none.hashCode(); }
                @State(Scope.Thread) public static class Refilled { @Setup(Level.Invocation) public void fill() { Library.work(1000); } }
                @Benchmark public void refilled(Refilled state) {}
                @Benchmark public void indexed() throws Exception {
                    java.io.File index = new java.io.File("index");
                    if (!index.exists()) { Library.work(1); index.createNewFile(); }
                }
                @Benchmark public void shy() { if (getClass().getClassLoader() instanceof java.net.URLClassLoader) throw new Error("shy"); }
                @Benchmark public void brokenLater() { Library.idle(); broken(); }
                @Benchmark public void exits() { System.exit(7); }
                @Benchmark public void hangs() throws Exception { Thread.sleep(3_600_000); }
            }
            """;

    private static final String LIBRARY = """
            package suite;
            class Library {
                static Object work(int size) { long sum = 0; for (int i = %s; i > 0; i--) sum += i; return new long[%s + (int) (sum & 0)]; }
                static int idle() { return %s; }
            }
            """;

    @TempDir
    static Path folder;

    private static Side base;
    private static Side next;
    private static Map<Selector.Pair, Impact> impacts;

    private final List<String> progress = Collections.synchronizedList(new ArrayList<>());

    @BeforeAll
    static void traceTheTraps() throws IOException {
        Path own = folder.resolve("benchmarks");
        Traps.compile(
                own,
                List.of(
                        Traps.source(own, "Bench", BENCHMARKS),
                        Traps.source(own, "Library", LIBRARY.formatted("size", 100, 1))),
                "-processorpath",
                Repository.JMH);
        Traps.write(Traps.ALL, folder.resolve("base"), false);
        Traps.write(Traps.ALL, folder.resolve("new"), true);
        base = side("base");
        next = side("new");
        impacts = new SelectorTest()
                .impacts(
                        base,
                        next,
                        "traps",
                        Traps.ALL.stream()
                                .map(trap -> pair("trap", trap.name(), 1))
                                .toList());
    }

    static List<Traps.Trap> traps() {
        return Traps.ALL;
    }

    @ParameterizedTest
    @MethodSource("traps")
    void aCaseIsAffectedByWhatItMeetsAndByNothingElse(Traps.Trap trap) {
        Set<Part> touched = impacts.get(pair("trap", trap.name(), 1)).touches().keySet();

        if (trap.found() == null) {
            assertThat(touched).isEmpty();
        } else {
            assertThat(touched)
                    .anyMatch(part -> trap.found().startsWith(part.kind() + " ")
                            && part.label().endsWith(StringUtils.substringAfter(trap.found(), " ")));
            assertThat(touched)
                    .allMatch(part -> part.name().contains(trap.name())
                            || part.kind() == Part.Kind.NATIVE_CODE
                            || part.kind() == Part.Kind.CHILD_PROCESS);
        }
    }

    @Test
    void setUpTimedCallsAndDoubtsAreToldApart() {
        assertThat(Stream.of("constant", "initializer", "lazy", "rare")
                        .map(name -> impacts.get(pair("trap", name, 1))
                                .closest()
                                .getValue()
                                .contact()))
                .containsExactly(Contact.TIMED, Contact.SET_UP, Contact.SET_UP, Contact.CALLABLE);
    }

    @Test
    @Tag("slow")
    void keptTracesGiveTheSameAnswerUntilWhatTheyRanChangesOrTheyAreDamaged() throws IOException {
        List<Selector.Pair> cases = Stream.of("lines", "constant", "file")
                .map(name -> pair("trap", name, 1))
                .toList();
        assertThat(impacts(base, next, "traps", cases))
                .allSatisfy((pair, impact) -> assertThat(impact.touches().keySet())
                        .isEqualTo(impacts.get(pair).touches().keySet()));
        assertThat(progress).as("nothing was traced").isEmpty();

        // The case now runs a method that no kept trace has seen.
        List<Selector.Pair> sized = List.of(pair("sized", "5", 1));
        impacts(library("size", 100, 1), library("size", 100, 2), "stale", sized);
        assertThat(impacts(library("idle()", 100, 1), library("idle()", 100, 2), "stale", sized)
                        .get(sized.get(0))
                        .closest()
                        .getKey()
                        .label())
                .isEqualTo("suite.Library.idle()");

        for (File kept : FileUtils.listFiles(folder.resolve("stale").toFile(), null, true)) {
            Files.write(kept.toPath(), Arrays.copyOf(Files.readAllBytes(kept.toPath()), (int) kept.length() - 3));
        }
        progress.clear();
        assertThat(impacts(library("size", 100, 1), library("size", 100, 2), "stale", sized)
                        .get(sized.get(0))
                        .isAffected())
                .isFalse();
        assertThat(progress).hasSize(1);
    }

    @Test
    @Tag("slow")
    void countsShowTheOneSizeThatDoesMoreOrAllocatesMore() throws IOException {
        List<Selector.Pair> cases = List.of(
                pair("sized", "1000", 1), pair("sized", "2000", 1), pair("sized", "4000", 1), pair("sized", "2000", 2));

        // The arrays dwarf the few hundred bytes that the JVM itself allocates at times.
        Map<Selector.Pair, Impact> found = impacts(
                library("(size == 9 ? 2400 : size)", "(size == 9 ? 200_000 : 100_000)", 1),
                library("(size == 2000 ? 2400 : size)", "(size == 4000 ? 200_000 : 100_000)", 1),
                "counts",
                cases);

        assertThat(found.get(cases.get(0)).growth()).isLessThan(Shortlist.NOTABLE_GROWTH / 2);
        assertThat(found.get(cases.get(1)).growth()).isCloseTo(0.2, within(0.01));
        assertThat(found.get(cases.get(2)).growth()).isCloseTo(1, within(0.01));
        assertThat(found.get(cases.get(3)).closest().getValue().weight()).isGreaterThan(0.95);
    }

    @Test
    void oneSmallObjectMoreIsABoundedGrowth() {
        Trace.Work none = new Trace.Work(10, 0);

        assertThat(Trace.Work.growth(List.of(none, none), List.of(none, new Trace.Work(10, 16))))
                .isEqualTo(0.25);
    }

    @Test
    void aChangeThatNoCaseRunsIsListed() throws IOException {
        try (Scratch scratch = new Scratch();
                Selector selector =
                        new Selector(library("size", 100, 1), library("size", 101, 2), means(scratch, "listed"))) {
            selector.trace(List.of(pair("sized", "5", 1)), false, () -> false);
            assertThat(selector.coverage().entrySet().stream()
                            .filter(method -> !method.getValue())
                            .map(method -> method.getKey().label()))
                    .containsExactly("suite.Library.idle()");
        }
    }

    @Test
    @Tag("slow")
    void aCaseThatCannotBeTracedIsAffectedUnlessItThrowsInAnyJvmBeforeAChange() throws IOException {
        List<Selector.Pair> cases = Stream.of("shy", "exits", "brokenLater", "broken", "sized")
                .map(name -> pair(name, "5", 1))
                .toList();

        Map<Selector.Pair, Impact> found = impacts(library("size", 100, 1), library("size", 100, 2), "broken", cases);

        assertThat(found.get(cases.get(0)).whyUntraced().orElseThrow()).contains("shy");
        assertThat(found.get(cases.get(1)).whyUntraced().orElseThrow()).contains("status 7");
        assertThat(found.get(cases.get(2)).whyUntraced().orElseThrow()).contains("NullPointerException");
        assertThat(cases.subList(3, 5)).noneMatch(pair -> found.get(pair).isAffected());
    }

    @Test
    @Tag("slow")
    void aFixtureOfEachCallIsSetUpAndNoCaseFindsTheFileOfAnother() throws IOException {
        List<Selector.Pair> cases = List.of(
                pair("refilled", "1", 1), pair("indexed", "1", 1), pair("indexed", "2", 1), pair("indexed", "3", 1));

        Map<Selector.Pair, Impact> found = impacts(library("size", 100, 1), library("size", 101, 1), "fixtures", cases);

        assertThat(found.values())
                .extracting(impact -> impact.closest().getValue().contact())
                .containsOnly(Contact.SET_UP);
    }

    @Test
    void aFileOfTheUserBehindALinkIsNeverTakenForOneThatACaseMade() throws IOException {
        Path users = Files.createDirectories(folder.resolve("linked"));
        Files.writeString(users.resolve("data"), "a");
        // A workspace links to the folders around it, of each of which JUnit would warn as it deletes a temporary
        // folder.
        try (Scratch scratch = new Scratch()) {
            Workspace copy = new Workspace(base.files(), scratch.path().resolve("copy"));
            Files.createSymbolicLink(copy.workingFolder().resolve("shared"), users);
            Files.writeString(copy.workingFolder().resolve("made"), "a");

            assertThat(copy.ownFile("shared/data")).isEmpty();
            assertThat(copy.ownFile("made")).isPresent();
        }
    }

    @Test
    void aFileThatAJvmOptionNamesCounts() throws IOException {
        for (String side : List.of("hinted", "rehinted")) {
            FileUtils.write(folder.resolve(side + "/files/hints.md").toFile(), "# " + side, UTF_8);
        }
        TracedCase traced =
                new TracedCase(pair("sized", "5", 1).next().id(), List.of("-XX:CompileCommandFile=hints.md"), 0, 1);
        Selector.Pair hinted = new Selector.Pair(traced, traced);

        assertThat(impacts(side("hinted"), side("rehinted"), "hints", List.of(hinted))
                        .get(hinted)
                        .touches())
                .containsOnlyKeys(new Part(Part.Kind.FILE, "hints.md"));
    }

    @Test
    void tracingEndsWhenItIsCalledOff() throws IOException {
        List<Selector.Pair> cases = List.of(pair("hangs", "1", 1), pair("hangs", "2", 1), pair("hangs", "3", 1));
        try (Scratch scratch = new Scratch();
                Selector selector = new Selector(base, next, means(scratch, "hung"))) {
            selector.trace(cases, true, () -> progress.size() == 2);
            assertThat(cases).allMatch(pair -> selector.impact(pair).needsItsOwnVerdict());
        }
    }

    @Test
    void anotherOptionAffectsAllAndABuildFileNone() throws IOException {
        Selector.Pair broken = pair("exits", "5", 1);
        assertThat(impacts(base, base.on(null, List.of("-Xss2m")), "options", List.of(broken))
                        .get(broken)
                        .closest()
                        .getKey()
                        .kind())
                .isEqualTo(Part.Kind.JVM);

        for (String file : List.of("pom.xml", ".github/workflows/ci.yml", "lib/build.gradle.kts")) {
            FileUtils.write(folder.resolve("built/files/" + file).toFile(), "a", UTF_8);
        }
        assertThat(impacts(side("plain"), side("built"), "options", List.of(broken))
                        .get(broken)
                        .isAffected())
                .isFalse();
    }

    private Map<Selector.Pair, Impact> impacts(Side before, Side after, String cache, List<Selector.Pair> cases)
            throws IOException {
        try (Scratch scratch = new Scratch();
                Selector selector = new Selector(before, after, means(scratch, cache))) {
            selector.trace(cases, cache.equals("counts"), () -> false);
            return cases.stream().collect(Collectors.toMap(pair -> pair, selector::impact));
        }
    }

    private Selector.Means means(Scratch scratch, String cache) {
        return new Selector.Means(scratch, folder.resolve(cache), 2, Duration.ofMinutes(10), progress::add);
    }

    private static Side library(Object... texts) throws IOException {
        Path own = Files.createTempDirectory(folder, "library");
        Traps.compile(own, List.of(Traps.source(own, "Library", LIBRARY.formatted(texts))), "-proc:none");
        FileUtils.touch(own.resolve("files/Library.java").toFile());
        return side(own.getFileName().toString());
    }

    private static Side side(String name) throws IOException {
        return Traps.side(folder.resolve(name), folder.resolve("benchmarks/classes") + ":" + Repository.JMH);
    }

    private static Selector.Pair pair(String method, String value, int threads) {
        TracedCase traced = new TracedCase(
                new CaseId("suite.Bench." + method, "", threads, Map.of("value", value)), List.of(), 0, 1);
        return new Selector.Pair(traced, traced);
    }
}
