package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * What a class file does, without its line numbers and without the benchmark methods that a case does not run.
 *
 * @param words every name, signature and text in it
 * @param texts its string constants alone
 * @param benchmarks the names of its benchmark methods
 */
record ClassOutline(String digest, Set<String> words, Set<String> texts, Set<String> benchmarks) {
    private static final String BENCHMARK = "Lorg/openjdk/jmh/annotations/Benchmark;";
    private static final int UTF8_TAG = 1;
    private static final int STRING_TAG = 8;

    /** Without the methods of these names and their lambdas. */
    static ClassOutline of(byte[] file, Set<String> leftOut) {
        ClassWriter writer = new ClassWriter(0);
        Stripper stripper = new Stripper(writer, leftOut);
        reader(file).accept(stripper, ClassReader.SKIP_DEBUG);
        byte[] plain = writer.toByteArray();
        ClassReader pool = new ClassReader(plain);
        Set<String> words = new HashSet<>();
        Set<String> texts = new HashSet<>();
        char[] buffer = new char[pool.getMaxStringLength()];
        for (int item = 1; item < pool.getItemCount(); item++) {
            int at = pool.getItem(item);
            if (at > 0 && plain[at - 1] == UTF8_TAG) {
                words.add(new String(plain, at + 2, pool.readUnsignedShort(at), UTF_8));
            } else if (at > 0 && plain[at - 1] == STRING_TAG) {
                texts.add(pool.readUTF8(at, buffer));
            }
        }
        return new ClassOutline(DigestUtils.sha256Hex(plain), words, texts, stripper.benchmarks);
    }

    /** ASM refuses a version newer than itself, though such files seldom hold anything new. */
    private static ClassReader reader(byte[] file) {
        ByteBuffer older = ByteBuffer.wrap(file.clone());
        return new ClassReader(older.putShort(6, (short) Math.min(older.getShort(6), Opcodes.V17))
                .array());
    }

    /** Passes a class on without what cannot affect a case, and notes its benchmark methods. */
    private static final class Stripper extends ClassVisitor {
        private final Set<String> leftOut;
        private final Set<String> benchmarks = new HashSet<>();

        Stripper(ClassWriter writer, Set<String> leftOut) {
            super(Opcodes.ASM9, writer);
            this.leftOut = leftOut;
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            if (leftOut.contains(name.replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1"))) {
                return null;
            }
            return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, thrown)) {
                @Override
                public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
                    if (type.equals(BENCHMARK)) {
                        benchmarks.add(name);
                    }
                    return super.visitAnnotation(type, visible);
                }
            };
        }

        /** The release that it was compiled for changes nothing by itself. */
        @Override
        public void visit(
                int version,
                int access,
                String name,
                @Nullable String signature,
                @Nullable String parent,
                String @Nullable [] interfaces) {
            super.visit(Opcodes.V17, access, name, signature, parent, interfaces);
        }

        /** These two only list neighbours, used or not. */
        @Override
        public void visitInnerClass(String name, @Nullable String outer, @Nullable String inner, int access) {}

        @Override
        public void visitNestMember(String member) {}
    }
}
