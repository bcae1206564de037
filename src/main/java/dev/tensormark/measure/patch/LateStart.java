package dev.tensormark.measure.patch;

import dev.tensormark.agent.LeadIn;
import dev.tensormark.project.ClassFiles;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Changes the class that JMH generated for a benchmark, so that each turn can start with a {@link LeadIn}. */
public final class LateStart extends MethodVisitor {
    private static final String LEAD_IN = Type.getInternalName(LeadIn.class);

    private LateStart(MethodVisitor next) {
        super(Opcodes.ASM9, next);
    }

    public static byte[] in(byte[] generated) {
        return ClassFiles.rewritten(generated, (writer, className) -> new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access,
                    String name,
                    String descriptor,
                    @Nullable String signature,
                    String @Nullable [] exceptions) {
                return new LateStart(super.visitMethod(access, name, descriptor, signature, exceptions));
            }
        });
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (owner.startsWith("org/openjdk/jmh/") && name.equals("announceWarmupReady")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, LEAD_IN, "begin", "(L" + owner + ";)V", false);
        } else {
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        if (owner.startsWith("org/openjdk/jmh/") && name.equals("warmupShouldWait")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, LEAD_IN, "goesOn", "(L" + owner + ";)Z", false);
        } else {
            super.visitFieldInsn(opcode, owner, name, descriptor);
        }
    }
}
