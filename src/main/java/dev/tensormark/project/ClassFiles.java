package dev.tensormark.project;

import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Reads class files of any version. ASM refuses one newer than itself, though such files seldom hold anything new. */
public final class ClassFiles {
    private static final int VERSION_AT = 6;

    private ClassFiles() {}

    public static ClassReader reader(byte[] file) {
        ByteBuffer older = ByteBuffer.wrap(file.clone());
        return new ClassReader(older.putShort(VERSION_AT, (short) Math.min(older.getShort(VERSION_AT), Opcodes.V17))
                .array());
    }

    /** The class after it has passed through a visitor, which is given the class's name. */
    public static byte[] rewritten(byte[] file, BiFunction<ClassWriter, String, ClassVisitor> change) {
        ClassReader reader = reader(file);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        reader.accept(change.apply(writer, reader.getClassName()), 0);
        return ByteBuffer.wrap(writer.toByteArray())
                .putShort(VERSION_AT, ByteBuffer.wrap(file).getShort(VERSION_AT))
                .array();
    }
}
