package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.project.Side;
import dev.tensormark.project.SideFiles;
import dev.tensormark.testing.Repository;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.commons.io.FileUtils;

/** Small classes that each change in a way that is easy to miss, or that only look changed. Text in «base|new» differs between the sides. */
final class Traps {
    private static final Pattern EITHER = Pattern.compile("«([^|»]*)\\|([^»]*)»");

    /**
     * The body of {@code traps.NAME.G}, a {@link Runnable}, and its data.
     *
     * @param found a part that must show as changed, by its kind and the end of its label; null if nothing may
     * @param data by a path that starts with {@code classes} or {@code files}. An empty file is absent.
     */
    record Trap(String name, String found, String body, Map<String, String> data) {
        Trap(String name, String found, String body) {
            this(name, found, body, Map.of());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static final List<Trap> ALL = List.of(
            new Trap(
                    "constant",
                    "METHOD G.run()",
                    "interface Limits { int MOST = «3|4»; } public void run() { sink = Limits.MOST; }"),
            new Trap(
                    "initializer",
                    "METHOD Table.<clinit>()",
                    "static class Table { static final int SIZE = Integer.parseInt(\"«3|4»\"); } public void run() { sink = Table.SIZE; }"),
            new Trap(
                    "lazy",
                    "METHOD G.make()",
                    "static Object cached; static Object make() { return new int[«3|4»]; } public void run() { sink = cached == null ? cached = make() : cached; }"),
            new Trap(
                    "deadbranch",
                    "METHOD G.run()",
                    "public void run() { if (sink == this) { throw new Error(\"«a|b»\"); } }"),
            new Trap(
                    "rare",
                    "METHOD Cache.rehash()",
                    "static class Cache { static void resize() { rehash(); } static void rehash() { sink = «3|4»; } } static long calls; public void run() { if (++calls == 1L << 40) { Cache.resize(); } }"),
            new Trap(
                    "timer",
                    "METHOD #1.run()",
                    "static Timer timer; public void run() { if (timer == null) { timer = new Timer(true); timer.schedule(new TimerTask() { public void run() { sink = «3|4»; } }, 3_600_000); } }"),
            new Trap(
                    "thread",
                    "METHOD Worker.work()",
                    "static class Worker { static void work() { sink = «3|4»; } } static class Job extends Thread { public void run() { Worker.work(); } } public void run() { try { Job job = new Job(); job.start(); job.join(); } catch (Exception e) { throw new Error(e); } }"),
            new Trap(
                    "fieldorder",
                    "CLASS Cell",
                    "static class Cell { «int a; int b;|int b; int a;» } public void run() { sink = new Cell(); }"),
            new Trap(
                    "volatilefield",
                    "CLASS Cell",
                    "static class Cell { «|volatile» int a; } static class Sub extends Cell {} public void run() { sink = new Sub(); }"),
            new Trap(
                    "volatilestatic",
                    "FIELD Cell.a",
                    "static class Cell { static «|volatile» int a; } public void run() { Cell.a++; }"),
            new Trap(
                    "overrideadded",
                    "METHOD Sub.f()",
                    "static class Base { int f() { return 1; } } static class Sub extends Base { «|int f() { return 2; }» } public void run() { Base one = new Sub(); sink = one.f(); }"),
            new Trap(
                    "overrideremoved",
                    "METHOD Key.hashCode()",
                    "static class Key { «public int hashCode() { return 1; }|» } public void run() { sink = new HashSet<>(List.of(new Key())); }"),
            new Trap(
                    "overrideunrun",
                    "OVERRIDE Sub.f()",
                    "static class Base { int f() { return 1; } } static class Sub extends Base { «|int f() { return 2; }» } public void run() { new Sub(); sink = new Base().f(); }"),
            new Trap(
                    "lambda",
                    "METHOD G.run$lambda#1()",
                    "«|Runnable other() { return () -> sink = 9; }» public void run() { Runnable work = () -> sink = «3|4»; work.run(); }"),
            new Trap(
                    "anonymous",
                    "METHOD G$run#1.toString()",
                    "«|Object other() { return new Object() {}; }» public void run() { sink = new Object() { public String toString() { return \"«a|b»\"; } }.toString(); }"),
            new Trap(
                    "annotation",
                    "DECLARATIONS Bean",
                    "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Size { int value(); } @Size(«3|4») static class Bean {} public void run() { sink = Bean.class.getAnnotation(Size.class); }"),
            new Trap(
                    "members",
                    "DECLARATIONS Bean",
                    "static class Bean { «|void more() {}» } public void run() { sink = Bean.class.getDeclaredMethods(); }"),
            new Trap(
                    "optional",
                    "CLASS Extra",
                    "«|static class Extra {}» public void run() { try { sink = Class.forName(getClass().getName() + \"$Extra\"); } catch (ClassNotFoundException e) { sink = e; } }"),
            new Trap(
                    "resource",
                    "RESOURCE table",
                    "public void run() { sink = getClass().getResource(\"table\"); }",
                    Map.of("classes/traps/resource/table", "«a|b»")),
            new Trap(
                    "service",
                    "RESOURCE G$Codec",
                    "public interface Codec {} public static class Slow implements Codec {} public void run() { ServiceLoader.load(Codec.class).forEach(one -> sink = one); }",
                    Map.of("classes/META-INF/services/traps.service.G$Codec", "«|traps.service.G$Slow»")),
            new Trap(
                    "file",
                    "FILE file/data",
                    "public void run() { try { sink = Files.readString(Path.of(\"file\", \"data\")); } catch (Exception e) { throw new Error(e); } }",
                    Map.of("files/file/data", "«a|b»")),
            new Trap(
                    "invain",
                    "FILE invain/notes.md",
                    "public void run() { sink = new java.io.File(\"invain/notes.md\").exists(); }",
                    Map.of("files/invain/notes.md", "«|b»")),
            new Trap(
                    "listed",
                    "FOLDER listed",
                    "public void run() { sink = new java.io.File(\"listed\").list(); }",
                    Map.of("files/listed/one", "a", "files/listed/two", "«|b»")),
            new Trap(
                    "nativecode",
                    "NATIVE_CODE ",
                    "static { System.loadLibrary(\"j2pcsc\"); } public void run() {}",
                    Map.of("files/nativecode/model.bin", "«a|b»")),
            new Trap(
                    "process",
                    "CHILD_PROCESS ",
                    "public void run() { try { new ProcessBuilder(\"sh\", \"-c\", \"cat process/*\").start().waitFor(); } catch (Exception e) { throw new Error(e); } }",
                    Map.of("files/process/data", "«a|b»")),
            new Trap(
                    "sibling",
                    "RESOURCE weights",
                    "public void run() { try { sink = Files.readString(Path.of(getClass().getResource(\"config\").toURI()).resolveSibling(\"weights\")); } catch (Exception e) { throw new Error(e); } }",
                    Map.of("classes/traps/sibling/config", "a", "classes/traps/sibling/weights", "«a|b»")),
            new Trap(
                    "thrown",
                    "METHOD G.fail()",
                    "static void fail() { sink = «3|4»; sink = Integer.parseInt(\"x\"); } public void run() { try { fail(); } catch (NumberFormatException e) { sink = e; } }"),
            new Trap("lines", null, "«|\n\n» public void run() { int «one|other» = 3; sink = «one|other»; }"),
            new Trap(
                    "unreached",
                    null,
                    "«|static final long MASK = 1; private void helper() {}» void idle() { sink = «3|4»; } public void run() { sink = 1; }"),
            new Trap(
                    "renumbered",
                    null,
                    "private int a, b; «|Runnable other() { new Object() { int c = b; }; return () -> sink = 9; }» public void run() { Runnable work = () -> sink = new Object() { int f() { return a; } }.f(); work.run(); }"),
            new Trap(
                    "unread",
                    null,
                    "public void run() { sink = getClass().getResource(\"table\"); }",
                    Map.of(
                            "classes/traps/unread/table",
                            "a",
                            "classes/traps/unread/other",
                            "«a|b»",
                            "files/unread/data",
                            "«a|b»")));

    private Traps() {}

    /** Fills the {@code classes} and {@code files} of a side's folder. Java 8 has the accessors that later compilers do without. */
    static void write(List<Trap> traps, Path folder, boolean next) throws IOException {
        UnaryOperator<String> chosen = text -> EITHER.matcher(text).replaceAll(next ? "$2" : "$1");
        List<Path> sources = new ArrayList<>();
        for (Trap trap : traps) {
            sources.add(source(
                    folder,
                    trap.name + "/G",
                    "package traps." + trap.name
                            + "; import java.nio.file.*; import java.util.*; public class G implements Runnable { static Object sink; "
                            + chosen.apply(trap.body) + " }"));
            for (Map.Entry<String, String> file : trap.data.entrySet()) {
                if (!chosen.apply(file.getValue()).isEmpty()) {
                    FileUtils.write(folder.resolve(file.getKey()).toFile(), chosen.apply(file.getValue()), UTF_8);
                }
            }
        }
        compile(folder, sources, "-proc:none", "-source", "8", "-target", "8");
    }

    static Path source(Path folder, String name, String text) throws IOException {
        Path file = folder.resolve("sources/" + name + ".java");
        FileUtils.write(file.toFile(), text, UTF_8);
        return file;
    }

    static void compile(Path folder, List<Path> sources, String... options) throws IOException {
        Path classes = Files.createDirectories(folder.resolve("classes"));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        String[] arguments = Stream.of(
                        Stream.of(options),
                        Stream.of("-g", "-cp", classes + ":" + Repository.JMH, "-d", classes.toString()),
                        sources.stream().map(Path::toString))
                .flatMap(words -> words)
                .toArray(String[]::new);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, printed, printed, arguments))
                .as("%s", printed)
                .isZero();
    }

    /** With the folder's classes before these libraries, and its files as a checkout. */
    static Side side(Path folder, String libraries) throws IOException {
        Path root = Files.createDirectories(folder.resolve("files"));
        Set<String> files = FileUtils.listFiles(root.toFile(), null, true).stream()
                .map(file -> root.relativize(file.toPath()).toString())
                .collect(Collectors.toSet());
        Side here = Side.ofThisJar();
        return new Side(
                "side",
                Files.createDirectories(folder.resolve("classes")) + ":" + libraries,
                here.java(),
                List.of(),
                new SideFiles(
                        Files.createDirectories(folder.resolveSibling("user")),
                        "",
                        root,
                        files,
                        List.of(),
                        List.of(),
                        Set.of()),
                here.settings(),
                Set.of());
    }
}
