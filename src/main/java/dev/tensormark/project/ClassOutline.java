package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
 */
record ClassOutline(String digest, Set<String> words, Set<String> texts) {
    private static final String BENCHMARK = "Lorg/openjdk/jmh/annotations/Benchmark;";
    private static final int UTF8_TAG = 1;
    private static final int STRING_TAG = 8;

    /** The names of its benchmark methods. */
    static Set<String> benchmarksIn(byte[] file) {
        Set<String> benchmarks = new HashSet<>();
        reader(file)
                .accept(
                        new ClassVisitor(Opcodes.ASM9) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access,
                                    String name,
                                    String descriptor,
                                    @Nullable String signature,
                                    String @Nullable [] exceptions) {
                                return new MethodVisitor(Opcodes.ASM9) {
                                    @Override
                                    public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
                                        if (type.equals(BENCHMARK)) {
                                            benchmarks.add(name);
                                        }
                                        return null;
                                    }
                                };
                            }
                        },
                        ClassReader.SKIP_CODE);
        return benchmarks;
    }

    /** Without the methods of these names and their lambdas. */
    static ClassOutline of(byte[] file, Set<String> leftOut) {
        ClassWriter writer = new ClassWriter(0);
        reader(file)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public @Nullable MethodVisitor visitMethod(
                                    int access,
                                    String name,
                                    String descriptor,
                                    @Nullable String signature,
                                    String @Nullable [] exceptions) {
                                return leftOut.contains(name.replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1"))
                                        ? null
                                        : super.visitMethod(access, name, descriptor, signature, exceptions);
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
                            public void visitInnerClass(
                                    String name, @Nullable String outer, @Nullable String inner, int access) {}

                            @Override
                            public void visitNestMember(String member) {}
                        },
                        ClassReader.SKIP_DEBUG);
        byte[] plain = writer.toByteArray();
        ClassReader pool = new ClassReader(plain);
        Set<String> words = IntStream.range(1, pool.getItemCount())
                .map(pool::getItem)
                .filter(at -> at > 0 && plain[at - 1] == UTF8_TAG)
                .mapToObj(at -> new String(plain, at + 2, pool.readUnsignedShort(at), UTF_8))
                .collect(Collectors.toSet());
        char[] buffer = new char[pool.getMaxStringLength()];
        Set<String> texts = IntStream.range(1, pool.getItemCount())
                .map(pool::getItem)
                .filter(at -> at > 0 && plain[at - 1] == STRING_TAG)
                .mapToObj(at -> pool.readUTF8(at, buffer))
                .collect(Collectors.toSet());
        return new ClassOutline(DigestUtils.sha256Hex(plain), words, texts);
    }

    /** ASM refuses a version newer than itself, though such files seldom hold anything new. */
    private static ClassReader reader(byte[] file) {
        ByteBuffer older = ByteBuffer.wrap(file.clone());
        return new ClassReader(older.putShort(6, (short) Math.min(older.getShort(6), Opcodes.V17))
                .array());
    }
}
