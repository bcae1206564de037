package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Program;
import dev.tensormark.common.Scratch;
import dev.tensormark.measure.turns.SideProcess;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.ClassIndex;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Plants seeded changes in the corpus's real libraries, and checks that an affected case is chosen. Which cases run a method is
 * known from the JVM's own log of a plain JMH fork, which needs JDK 17.
 */
@EnabledIfSystemProperty(named = "tensormark.test.corpus", matches = ".+")
class PlantedChangesTest {
    private static final int CHANGES = 200;
    private static final String CORPUS = System.getProperty("tensormark.test.corpus");
    private static final String HOOK = """
            package traps; public class Hook { static long calls;
                public static void touch() { if (Long.bitCount(++calls) == 1 && calls < 5000) { new traps.%s.G().run(); } } }
            """;

    /** Edits of a library's own class, each with the methods that it can be made in. */
    private enum Edit {
        CONSTANT_IN_A_METHOD((type, method) -> true, (type, method) -> method.instructions.insert(noOp())),
        STATIC_INITIALIZER(
                (type, method) -> method.name.equals("<clinit>"), (type, method) -> method.instructions.insert(noOp())),
        BRANCH_THAT_THROWS(
                (type, method) -> firstThrow(method).isPresent(),
                (type, method) ->
                        method.instructions.insertBefore(firstThrow(method).orElseThrow(), noOp())),
        VOLATILE_FIELD(
                (type, method) -> plainField(type).isPresent(),
                (type, method) -> plainField(type).orElseThrow().access |= Opcodes.ACC_VOLATILE),
        FIELD_ORDER(
                (type, method) -> type.fields.stream()
                                .filter(field -> (field.access & Opcodes.ACC_STATIC) == 0)
                                .count()
                        > 1,
                (type, method) -> Collections.reverse(type.fields)),
        LAMBDA(
                (type, method) -> method.name.startsWith("lambda$"),
                (type, method) -> method.instructions.insert(noOp())),
        ANONYMOUS_CLASS(
                (type, method) -> type.name.matches(".*\\$\\d+"), (type, method) -> method.instructions.insert(noOp())),
        ONE_PARAMETER_VALUE((type, method) -> true, (type, method) -> method.instructions.insert(noOp())),
        JVM_FLAG((type, method) -> true, (type, method) -> {});

        @SuppressWarnings("ImmutableEnumChecker")
        final BiPredicate<ClassNode, MethodNode> suits;

        @SuppressWarnings("ImmutableEnumChecker")
        final BiConsumer<ClassNode, MethodNode> make;

        Edit(BiPredicate<ClassNode, MethodNode> suits, BiConsumer<ClassNode, MethodNode> make) {
            this.suits = suits;
            this.make = make;
        }
    }

    @TempDir
    Path folder;

    /** By a method as {@code a/b/C.f:(I)V}: the cases that run it. */
    private final Map<String, Set<TracedCase>> runBy = new TreeMap<>();

    @Test
    void anAffectedCaseIsChosenForNearlyEveryChange() throws Exception {
        List<Traps.Trap> traps =
                Traps.ALL.stream().filter(trap -> trap.found() != null).toList();
        List<String> misses = new ArrayList<>();
        try (Scratch scratch = new Scratch();
                ClassIndex corpus = new ClassIndex(CORPUS)) {
            List<TracedCase> cases = cases(scratch);
            for (TracedCase one : cases) {
                logMethods(one, corpus);
            }
            for (int seed = 0; seed < CHANGES; seed++) {
                Edit edit = seed % 2 == 0 ? Edit.values()[seed / 2 % Edit.values().length] : null;
                Traps.Trap trap = edit == null ? traps.get(seed / 2 % traps.size()) : null;
                List<TracedCase> suite = cases.stream()
                        .filter(one -> edit != Edit.ONE_PARAMETER_VALUE
                                || one.id().params().containsKey("format"))
                        .toList();
                String place = place(seed, corpus, suite, edit == null ? Edit.CONSTANT_IN_A_METHOD : edit);
                List<Side> sides = plant(folder.resolve("change" + seed), corpus, place, edit, trap);
                List<TracedCase> chosen = chosen(suite, sides, scratch);
                String line = seed + " " + (edit == null ? trap : edit) + " in " + place + ": " + chosen.size() + " of "
                        + suite.size() + " chosen";
                boolean found = edit == Edit.JVM_FLAG
                        ? chosen.size() == suite.size()
                        : !Collections.disjoint(chosen, runBy.get(place));
                System.out.println(line + (found ? "" : ", MISSED"));
                if (!found) {
                    misses.add(line);
                }
            }
        }
        assertThat(misses).hasSizeLessThanOrEqualTo(CHANGES / 100);
    }

    /** LargeMap's set-up would take minutes in the interpreter, and Wide runs no library. */
    private static List<TracedCase> cases(Scratch scratch) throws Exception {
        List<TracedCase> cases = new ArrayList<>();
        try (SideProcess host = new SideProcess(
                "base", Side.ofClassPath(CORPUS).sharing(List.of(Path.of(""))), scratch, Duration.ofMinutes(10))) {
            for (Listed listed : host.awaitList()) {
                if (!listed.id(Map.of()).shortName().matches("(LargeMap|Wide).*")) {
                    listed.defaults()
                            .forEach((name, values) -> values.forEach(value -> {
                                CaseId id = listed.id(Map.of(name, value));
                                cases.add(TracedCase.of(id, host.declared(id), List.of()));
                            }));
                }
            }
        }
        return cases;
    }

    private void logMethods(TracedCase one, ClassIndex corpus) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        new Program(
                        List.of(
                                Side.ofThisJar().java().toString(),
                                "-Djmh.ignoreLock=true",
                                "-jar",
                                CORPUS,
                                one.id().benchmark() + "$",
                                "-p",
                                StringUtils.join(one.id().params().entrySet(), ""),
                                "-f",
                                "1",
                                "-wi",
                                "0",
                                "-i",
                                "1",
                                "-r",
                                "1s",
                                "-jvmArgsAppend",
                                "-Xint -XX:+UnlockDiagnosticVMOptions -XX:+LogTouchedMethods -XX:+PrintTouchedMethodsAtExit"),
                        Duration.ofMinutes(10))
                .succeeds(printed, printed);
        List<String> methods = printed.toString(UTF_8)
                .lines()
                .filter(line -> corpus.names().contains(StringUtils.substringBefore(line, '.') + ".class")
                        && !line.matches("(corpus|joptsimple|org/openjdk|org/apache/commons/math3)/.*"))
                .toList();
        assertThat(methods).as("%s", one).isNotEmpty();
        methods.forEach(method ->
                runBy.computeIfAbsent(method, unused -> new HashSet<>()).add(one));
    }

    private String place(int seed, ClassIndex corpus, List<TracedCase> suite, Edit edit) throws IOException {
        List<String> methods = new ArrayList<>(runBy.keySet());
        Collections.shuffle(methods, new Random(seed));
        for (String method : methods) {
            ClassNode type = read(corpus, method);
            if (!Collections.disjoint(suite, runBy.get(method))
                    && methodIn(type, method)
                            .filter(found -> found.instructions.size() > 0 && edit.suits.test(type, found))
                            .isPresent()) {
                return method;
            }
        }
        throw new AssertionError("No method suits " + edit);
    }

    /** A trap is called from the method on both sides, so that the traces of the plain corpus no longer hold. */
    private static List<Side> plant(Path change, ClassIndex corpus, String place, Edit edit, Traps.Trap trap)
            throws IOException {
        List<Side> sides = new ArrayList<>();
        for (boolean next : List.of(false, true)) {
            Path own = change.resolve(next ? "new" : "base");
            ClassNode type = read(corpus, place);
            MethodNode method = methodIn(type, place).orElseThrow();
            if (trap != null) {
                Traps.write(List.of(trap), own, next);
                Traps.compile(own, List.of(Traps.source(own, "Hook", HOOK.formatted(trap.name()))), "-proc:none");
                method.instructions.insert(new MethodInsnNode(Opcodes.INVOKESTATIC, "traps/Hook", "touch", "()V"));
            } else if (next) {
                edit.make.accept(type, method);
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            FileUtils.writeByteArrayToFile(
                    own.resolve("classes/" + type.name + ".class").toFile(), writer.toByteArray());
            sides.add(Traps.side(own, CORPUS)
                    .on(null, next && edit == Edit.JVM_FLAG ? List.of("-XX:MaxInlineLevel=3") : List.of()));
        }
        return sides;
    }

    /** There is time for one case, so only those that a pass needs are chosen. A case that fails to be traced would be chosen for nothing. */
    private List<TracedCase> chosen(List<TracedCase> suite, List<Side> sides, Scratch scratch) throws IOException {
        try (Selector selector = new Selector(
                sides.get(0),
                sides.get(1),
                new Selector.Means(scratch, folder.resolve("traces"), 2, Duration.ofMinutes(10), line -> {}))) {
            selector.trace(
                    suite.stream().map(one -> new Selector.Pair(one, one)).toList(), false, () -> false);
            List<Shortlist.Candidate<TracedCase>> affected = suite.stream()
                    .map(one -> new Shortlist.Candidate<>(
                            one, one.id(), selector.impact(new Selector.Pair(one, one)), Duration.ofMinutes(1)))
                    .filter(one -> one.impact().isAffected())
                    .toList();
            assertThat(affected.stream().flatMap(one -> one.impact().whyUntraced().stream()))
                    .isEmpty();
            return Shortlist.of(affected, Duration.ofMinutes(1)).stream()
                    .map(Shortlist.Choice::key)
                    .toList();
        }
    }

    private static ClassNode read(ClassIndex corpus, String method) throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(corpus.first(StringUtils.substringBefore(method, '.') + ".class")).accept(type, 0);
        return type;
    }

    private static Optional<MethodNode> methodIn(ClassNode type, String name) {
        return type.methods.stream()
                .filter(method -> name.endsWith("." + method.name + ":" + method.desc))
                .findFirst();
    }

    private static Optional<AbstractInsnNode> firstThrow(MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .filter(instruction -> instruction.getOpcode() == Opcodes.ATHROW)
                .findFirst();
    }

    private static Optional<FieldNode> plainField(ClassNode type) {
        return type.fields.stream()
                .filter(field -> (field.access & (Opcodes.ACC_STATIC | Opcodes.ACC_FINAL | Opcodes.ACC_VOLATILE)) == 0)
                .findFirst();
    }

    private static InsnList noOp() {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(123_456));
        code.add(new InsnNode(Opcodes.POP));
        return code;
    }
}
