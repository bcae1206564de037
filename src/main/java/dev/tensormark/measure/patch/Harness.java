package dev.tensormark.measure.patch;

import dev.tensormark.agent.Iteration;
import dev.tensormark.project.ClassFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Changes the class that JMH generated for a benchmark, so that its {@code Level.Iteration} fixtures and the resetting
 * of its {@code @AuxCounters} follow an {@link Iteration} and not each turn. The benchmark's own classes and the timed
 * loop stay as they are.
 *
 * <p>A generated method runs the iteration's set-up before {@code announceWarmupReady()}, and its tear-down between
 * {@code preTearDown()} and {@code isLastIteration()}.
 */
public final class Harness extends ClassVisitor {
    private static final String ITERATION = Type.getInternalName(Iteration.class);
    private static final String STATE_SUFFIX = "_jmhType";

    private final String className;
    private final List<Guard> guards;

    /** A call or a store on a state, which happens only if that method of {@link Iteration} says so. */
    private record Guard(String question, int opcode, String owner, String name, String descriptor) {
        String signature() {
            return "(L" + owner + ";" + (opcode == Opcodes.PUTFIELD ? descriptor + ")V" : descriptor.substring(1));
        }
    }

    private enum Stage {
        SET_UP,

        TIMED,
        TEAR_DOWN,
        END
    }

    private Harness(ClassWriter writer, String className, List<Guard> guards) {
        super(Opcodes.ASM9, writer);
        this.className = className;
        this.guards = guards;
    }

    /** The changed class, or nothing if the benchmark has nothing that follows iterations. */
    public static Optional<byte[]> spliced(byte[] generated) {
        List<Guard> guards = new ArrayList<>();
        byte[] changed = ClassFiles.rewritten(generated, (writer, name) -> new Harness(writer, name, guards));
        return guards.isEmpty() ? Optional.empty() : Optional.of(changed);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
        return name.matches(".*_(Throughput|AverageTime|SampleTime)") ? new Entry(method) : method;
    }

    @Override
    public void visitEnd() {
        for (int i = 0; i < guards.size(); i++) {
            write(
                    guards.get(i),
                    super.visitMethod(
                            Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
                            "guard$" + i,
                            guards.get(i).signature(),
                            null,
                            null));
        }
        super.visitEnd();
    }

    private static void write(Guard guard, MethodVisitor code) {
        Label skip = new Label();
        code.visitCode();
        code.visitMethodInsn(Opcodes.INVOKESTATIC, ITERATION, guard.question, "()Z", false);
        code.visitJumpInsn(Opcodes.IFEQ, skip);
        int slot = 0;
        for (Type argument : Type.getArgumentTypes(guard.signature())) {
            code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
            slot += argument.getSize();
        }
        Type returned = Type.getReturnType(guard.signature());
        if (guard.opcode == Opcodes.PUTFIELD) {
            code.visitFieldInsn(guard.opcode, guard.owner, guard.name, guard.descriptor);
        } else {
            code.visitMethodInsn(guard.opcode, guard.owner, guard.name, guard.descriptor, false);
        }
        code.visitInsn(returned.getOpcode(Opcodes.IRETURN));
        code.visitLabel(skip);
        code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        // JMH drops whatever a fixture returns.
        switch (returned.getSort()) {
            case Type.VOID -> {}
            case Type.LONG -> code.visitInsn(Opcodes.LCONST_0);
            case Type.FLOAT -> code.visitInsn(Opcodes.FCONST_0);
            case Type.DOUBLE -> code.visitInsn(Opcodes.DCONST_0);
            case Type.OBJECT, Type.ARRAY -> code.visitInsn(Opcodes.ACONST_NULL);
            default -> code.visitInsn(Opcodes.ICONST_0);
        }
        code.visitInsn(returned.getOpcode(Opcodes.IRETURN));
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    /** The method that runs one iteration on one thread. For a group it has the stages once for each member. */
    private final class Entry extends MethodVisitor {
        private Stage stage = Stage.END;

        Entry(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            if (owner.endsWith(STATE_SUFFIX)
                    && opcode == Opcodes.INVOKEVIRTUAL
                    && (stage == Stage.SET_UP || stage == Stage.TEAR_DOWN)) {
                guard(new Guard(stage == Stage.SET_UP ? "opens" : "closes", opcode, owner, name, descriptor));
                return;
            }
            String call = owner.startsWith("org/openjdk/jmh/") && !owner.endsWith(STATE_SUFFIX) ? name : "";
            if (call.equals("isLastIteration")) {
                super.visitInsn(Opcodes.POP);
                super.visitMethodInsn(Opcodes.INVOKESTATIC, ITERATION, "isLast", "()Z", false);
            } else {
                super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            }
            if (call.equals("announceWarmupReady")) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, ITERATION, "startClock", "()V", false);
            }
            stage = switch (call) {
                case "getSubgroupIndex" -> Stage.SET_UP;
                case "announceWarmupReady" -> Stage.TIMED;
                case "preTearDown" -> Stage.TEAR_DOWN;
                case "isLastIteration" -> Stage.END;
                default -> stage;
            };
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            // The only flags that JMH keeps on a state are booleans, which no counter is.
            if (opcode == Opcodes.PUTFIELD
                    && owner.endsWith(STATE_SUFFIX)
                    && !descriptor.equals("Z")
                    && stage != Stage.END) {
                guard(new Guard("opens", opcode, owner, name, descriptor));
            } else {
                super.visitFieldInsn(opcode, owner, name, descriptor);
            }
        }

        private void guard(Guard guard) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, className, "guard$" + guards.size(), guard.signature(), false);
            guards.add(guard);
        }
    }
}
