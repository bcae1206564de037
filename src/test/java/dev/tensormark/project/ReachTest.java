package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReachTest {
    private static final Map<String, String> SOURCES = Map.of(
            "Bench",
                    "@org.openjdk.jmh.annotations.Benchmark public int a() { return A.f(); } @org.openjdk.jmh.annotations.Benchmark public int b() { java.util.function.IntSupplier s = () -> B.f(); return s.getAsInt(); }",
            "A", "static int f() { return 1; }",
            "B", "static int f() { return 2; }",
            "RunA", "int go() { return new Bench().a(); }",
            "RunB", "int go() { return new Bench().b(); }",
            "Reads", "Object go() { return getClass().getResource(\"table\"); }",
            "Loads", "Object go(String name) throws Exception { return Class.forName(name); }",
            "Names", "String go() { return \"x.y.B\"; }");

    @TempDir
    static Path folder;

    private static Side base;

    @BeforeAll
    static void compileTheBase() throws IOException {
        base = side("base", Map.of(), "rows");
    }

    @Test
    void aChangedClassCountsForTheCasesThatReachItOrNameIt() throws IOException {
        try (Reach reach = new Reach(
                base, side("b", Map.of("B", "static int f() { return 3; }", "A", "\n\n" + SOURCES.get("A")), "rows"))) {
            assertThat(changed(reach)).containsExactly("RunB", "Loads", "Names");
            assertThat(reach.change("x.y.RunA", List.of("x.y.B"))).contains("x.y.B changed");
        }
    }

    @Test
    void aChangedResourceCountsForThoseThatReadAnyAndAnotherMethodForNone() throws IOException {
        try (Reach reach = new Reach(
                base,
                side("resource", Map.of("Bench", SOURCES.get("Bench").replace("A.f()", "A.f() + 1")), "other rows"))) {
            assertThat(changed(reach)).containsExactly("RunA", "Reads", "Loads");
        }
    }

    @Test
    void whatTheJdkFindsByItselfIsFollowedToo() throws IOException {
        Map<String, String> files =
                Map.of("META-INF/services/java.sql.Driver", "B", "META-INF/versions/11/x/y/A.class", "Names.class");
        for (String file : files.keySet()) {
            List<Side> sides = List.of(
                    side("one" + file.length(), Map.of(), ""),
                    side("other" + file.length(), Map.of("B", "static int f() { return 3; }"), ""));
            for (Side side : sides) {
                Path classes = Path.of(side.classPath());
                FileUtils.writeByteArrayToFile(
                        classes.resolve(file).toFile(),
                        file.endsWith(".class")
                                ? Files.readAllBytes(classes.resolve("x/y/" + files.get(file)))
                                : ("x.y." + files.get(file)).getBytes(UTF_8));
            }
            try (Reach reach = new Reach(sides.get(0), sides.get(1))) {
                assertThat(reach.change("x.y.RunA", List.of())).as(file).contains("x.y.B changed");
            }
        }
    }

    private static List<String> changed(Reach reach) throws IOException {
        List<String> changed = new ArrayList<>();
        for (String harness : List.of("RunA", "RunB", "Reads", "Loads", "Names")) {
            reach.change("x.y." + harness, List.of()).ifPresent(why -> changed.add(harness));
        }
        return changed;
    }

    private static Side side(String name, Map<String, String> changes, String table) throws IOException {
        Path classes = Files.createDirectory(folder.resolve(name));
        Files.writeString(classes.resolve("table"), table);
        Path source = Files.writeString(
                folder.resolve("All.java"),
                "package x.y; "
                        + SOURCES.keySet().stream()
                                .map(type ->
                                        "class " + type + " {" + changes.getOrDefault(type, SOURCES.get(type)) + "}")
                                .collect(joining()));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                SystemUtils.JAVA_CLASS_PATH,
                                "-d",
                                classes.toString(),
                                source.toString()))
                .isZero();
        return new Side(name, classes.toString(), Path.of("java"), List.of(), null, Settings.NONE, Set.of());
    }
}
