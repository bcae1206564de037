package dev.tensormark.select;

import dev.tensormark.agent.Probes;
import dev.tensormark.project.ClassFiles;
import dev.tensormark.select.Part.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The changes to the JDK and to JMH by which a tracing JVM sees what a case opens, reflects on and starts. */
final class Hooks {
    private static final String PROBES = Type.getInternalName(Probes.class);
    private static final int NONE = -1;

    /** JMH loads a benchmark by name, and so a custom executor, in one of these anonymous classes. */
    private static final List<String> LOAD_BY_NAME = Stream.concat(
                    Stream.of("org/openjdk/jmh/util/ClassUtils"),
                    IntStream.range(1, 10)
                            .mapToObj(number -> "org/openjdk/jmh/runner/BenchmarkHandler$ExecutorType$" + number))
            .toList();

    /** Each method of the class whose name and descriptor match reports the values of two of its local variables. */
    private record Hook(String type, String signature, Kind kind, int first, int second) {}

    private static final List<Hook> ALL = List.of(
            new Hook("java/io/FileInputStream", "<init>\\(Ljava/io/File;.*", Kind.FILE, 1, NONE),
            new Hook("java/io/RandomAccessFile", "<init>\\(Ljava/io/File;.*", Kind.FILE, 1, NONE),
            new Hook("java/io/File", "(exists|isFile|isDirectory|canRead|length)\\(.*", Kind.FILE, 0, NONE),
            new Hook("java/io/File", "list(Files)?\\(.*", Kind.FOLDER, 0, NONE),
            new Hook("java/nio/file/Files", "\\w+\\(Ljava/nio/file/Path;.*", Kind.FILE, 0, NONE),
            new Hook("java/nio/file/Files", "newDirectoryStream\\(.*", Kind.FOLDER, 0, NONE),
            new Hook("java/nio/channels/FileChannel", "open\\(.*", Kind.FILE, 0, NONE),
            new Hook("java/nio/channels/AsynchronousFileChannel", "open\\(.*", Kind.FILE, 0, NONE),
            new Hook("java/util/zip/ZipFile", "(entries|stream)\\(.*", Kind.FOLDER, 0, NONE),
            new Hook("java/util/jar/JarFile", "(entries|stream|versionedStream)\\(.*", Kind.FOLDER, 0, NONE),
            new Hook("java/lang/ClassLoader", "getResources?\\(.*", Kind.RESOURCE, 1, NONE),
            new Hook(
                    "java/lang/Class",
                    "(privateGetDeclaredMethods|get(Declared)?(Fields|Constructors)|annotationData|getRecordComponents)\\(.*",
                    Kind.DECLARATIONS,
                    0,
                    NONE),
            new Hook("java/lang/Class", "get(Declared)?Field\\(.*", Kind.FIELD, 0, 1),
            new Hook(
                    "java/lang/Runtime",
                    "load(Library)?0\\(Ljava/lang/Class;Ljava/lang/String;.*",
                    Kind.NATIVE_CODE,
                    1,
                    2),
            new Hook("java/lang/foreign/Linker", "nativeLinker\\(.*", Kind.NATIVE_CODE, NONE, NONE),
            new Hook("java/lang/UnsatisfiedLinkError", "<init>\\(Ljava/lang/String;.*", Kind.UNTRACED, 1, NONE),
            new Hook("java/lang/ProcessBuilder", "start\\(.*", Kind.CHILD_PROCESS, 0, NONE));

    /** Those that are changed. */
    static final Set<String> CLASSES =
            Stream.concat(ALL.stream().map(Hook::type), LOAD_BY_NAME.stream()).collect(Collectors.toUnmodifiableSet());

    private Hooks() {}

    /** @throws IllegalArgumentException if a JDK lacks a method that is needed */
    static byte[] into(String type, byte[] file) {
        List<Hook> own = ALL.stream().filter(hook -> hook.type.equals(type)).toList();
        Set<Hook> unused = new HashSet<>(own);
        byte[] changed = ClassFiles.rewritten(file, (writer, name) -> new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access,
                    String name,
                    String descriptor,
                    @Nullable String signature,
                    String @Nullable [] thrown) {
                MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
                if (own.isEmpty()) {
                    return loadingInTheCase(code);
                }
                List<Hook> matching = own.stream()
                        .filter(hook -> (name + descriptor).matches(hook.signature))
                        .toList();
                unused.removeAll(matching);
                return matching.isEmpty() ? code : reporting(matching, code);
            }
        });
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException("This JDK's " + type + " lacks a method that tracing needs.");
        }
        return changed;
    }

    private static MethodVisitor reporting(List<Hook> hooks, MethodVisitor code) {
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitCode() {
                super.visitCode();
                for (Hook hook : hooks) {
                    super.visitLdcInsn(hook.kind.name());
                    for (int variable : List.of(hook.first, hook.second)) {
                        if (variable == NONE) {
                            super.visitLdcInsn("");
                        } else {
                            super.visitVarInsn(Opcodes.ALOAD, variable);
                        }
                    }
                    super.visitMethodInsn(
                            Opcodes.INVOKESTATIC,
                            PROBES,
                            "see",
                            "(Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;)V",
                            false);
                }
            }
        };
    }

    private static MethodVisitor loadingInTheCase(MethodVisitor code) {
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                boolean loads =
                        (owner + "." + name + descriptor).startsWith("java/lang/Class.forName(Ljava/lang/String;)");
                super.visitMethodInsn(opcode, loads ? PROBES : owner, name, descriptor, isInterface);
            }
        };
    }
}
