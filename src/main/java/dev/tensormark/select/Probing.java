package dev.tensormark.select;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Probes;
import dev.tensormark.agent.TracedCalls;
import dev.tensormark.project.ClassFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Puts a counter into each basic block of one side's classes, for all its tracing JVMs, and reads the counts back as methods. */
final class Probing {
    private final Contents contents;
    private final Map<String, Message.Instrumented> done = new ConcurrentHashMap<>();

    /** By a class's place in {@link Probes#COUNTS}: the method that each of its blocks belongs to. */
    private final Map<Integer, List<String>> owners = new ConcurrentHashMap<>();

    private final AtomicInteger types = new AtomicInteger();
    private final Set<String> withoutProbes = ConcurrentHashMap.newKeySet();

    Probing(Contents contents) {
        this.contents = contents;
    }

    /** A class that is made at run time stays as it is: the code that makes it has probes. */
    Message.Instrumented instrument(Message.Instrument request) {
        Message.Instrumented answer = new Message.Instrumented();
        answer.file = request.file;
        if (Hooks.CLASSES.contains(request.name)) {
            answer.file = Hooks.into(request.name, request.file);
            return answer;
        }
        return !contents.hasClass(request.name)
                ? answer
                : done.computeIfAbsent(request.name + request.shared + Arrays.hashCode(request.file), key -> {
                    try {
                        addProbes(answer);
                    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadableOrTooLarge) {
                        withoutProbes.add(request.name);
                    }
                    return answer;
                });
    }

    /** Whether the class could take no probes, as when a method would grow past the JVM's limit. It then counts as a whole. */
    boolean lacksProbes(String type) {
        return withoutProbes.contains(type);
    }

    private void addProbes(Message.Instrumented answer) {
        int type = Objects.checkIndex(types.getAndIncrement(), Probes.MOST_CLASSES);
        List<String> blocks = new ArrayList<>();
        answer.file = ClassFiles.rewritten(answer.file, (writer, className) -> new ClassNode(Opcodes.ASM9) {
            @Override
            public void visitEnd() {
                for (MethodNode method : methods) {
                    String stable = contents.names.member(className, method.name, method.desc);
                    blocksOf(method).forEach((first, size) -> {
                        probe(method, first, type, blocks.size(), size);
                        blocks.add(stable);
                    });
                    for (AbstractInsnNode instruction : method.instructions) {
                        if (instruction instanceof MethodInsnNode call
                                && call.name.equals("getSystemClassLoader")
                                && call.owner.equals("java/lang/ClassLoader")) {
                            call.owner = Type.getInternalName(Probes.class);
                        }
                    }
                    if (method.name.endsWith("_ss_jmhStub")) {
                        countOff(method);
                        setFixturesApart(method);
                    }
                }
                accept(writer);
            }
        });
        answer.type = type;
        answer.blocks = blocks.size();
        owners.put(type, blocks);
    }

    /** The first instruction and the size of each. The first block starts at the entry, so a method that throws is counted too. */
    private static Map<AbstractInsnNode, Integer> blocksOf(MethodNode method) {
        Set<LabelNode> targets = new HashSet<>();
        method.tryCatchBlocks.forEach(block -> targets.add(block.handler));
        method.instructions.forEach(instruction -> targets.addAll(targetsOf(instruction)));
        Map<AbstractInsnNode, Integer> blocks = new LinkedHashMap<>();
        AbstractInsnNode first = null;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() >= 0) {
                first = first == null ? instruction : first;
                blocks.merge(first, 1, Integer::sum);
            }
            if (instruction instanceof JumpInsnNode
                    || (instruction instanceof LabelNode label && targets.contains(label))) {
                first = null;
            }
        }
        return blocks;
    }

    private static List<LabelNode> targetsOf(AbstractInsnNode instruction) {
        if (instruction instanceof TableSwitchInsnNode table) {
            return Stream.concat(Stream.of(table.dflt), table.labels.stream()).toList();
        }
        if (instruction instanceof LookupSwitchInsnNode lookup) {
            return Stream.concat(Stream.of(lookup.dflt), lookup.labels.stream()).toList();
        }
        return instruction instanceof JumpInsnNode jump ? List.of(jump.label) : List.of();
    }

    private static void probe(MethodNode method, AbstractInsnNode first, int type, int block, int size) {
        MethodNode probe = new MethodNode();
        InstructionAdapter code = new InstructionAdapter(probe);
        IntStream.of(type, block, size).forEach(code::iconst);
        code.invokestatic(Type.getInternalName(Probes.class), "enter", "(III)V", false);
        // A stack map names an object under construction by the label of its NEW, so nothing may come between those
        // two.
        if (first.getOpcode() == Opcodes.NEW) {
            method.instructions.insert(first, probe.instructions);
        } else {
            method.instructions.insertBefore(first, probe.instructions);
        }
    }

    /** JMH's loop for single shots returns as soon as a flag is set that it reads before each call. {@link TracedCalls} takes that flag's place. */
    private static void countOff(MethodNode loop) {
        String calls = Type.getInternalName(TracedCalls.class);
        for (AbstractInsnNode instruction : loop.instructions.toArray()) {
            if (instruction instanceof FieldInsnNode field && field.name.equals("volatileSpoiler")) {
                loop.instructions.insertBefore(field, new InsnNode(Opcodes.POP));
                loop.instructions.set(field, new MethodInsnNode(Opcodes.INVOKESTATIC, calls, "areEnough", "()Z"));
            } else if (instruction.getOpcode() == Opcodes.RETURN) {
                loop.instructions.insertBefore(
                        instruction, new MethodInsnNode(Opcodes.INVOKESTATIC, calls, "end", "()V"));
            }
        }
    }

    /** The loop reads the clock before and after all its calls. With {@code Level.Invocation} fixtures, it also does so around each call. */
    private static void setFixturesApart(MethodNode loop) {
        List<AbstractInsnNode> clocks = Stream.of(loop.instructions.toArray())
                .filter(instruction -> instruction instanceof MethodInsnNode call && call.name.equals("nanoTime"))
                .toList();
        for (int i = 0; clocks.size() > 2 && i < clocks.size(); i++) {
            loop.instructions.insertBefore(clocks.get(i), new InsnNode(i == 1 ? Opcodes.ICONST_0 : Opcodes.ICONST_1));
            loop.instructions.insertBefore(
                    clocks.get(i),
                    new FieldInsnNode(Opcodes.PUTSTATIC, Type.getInternalName(Probes.class), "lane", "I"));
        }
    }

    /** Each method that ran, by the name of its {@link Part}. */
    Map<String, Trace.Run> methodsIn(Message.Traced traced) {
        Map<String, Trace.Run> methods = new TreeMap<>();
        traced.all.forEach((type, counts) -> {
            List<String> blocks = requireNonNull(owners.get(type));
            long[] timed = traced.timed.getOrDefault(type, new long[counts.length]);
            for (int block = 0, entry = 0; block < blocks.size(); block++) {
                entry = blocks.get(block).equals(blocks.get(entry)) ? entry : block;
                if (counts[2 * block] + counts[2 * block + 1] > 0) {
                    methods.merge(
                            blocks.get(block),
                            new Trace.Run(timed[2 * block], Long.rotateLeft(1, block - entry)),
                            Trace.Run::plus);
                }
            }
        });
        return methods;
    }
}
