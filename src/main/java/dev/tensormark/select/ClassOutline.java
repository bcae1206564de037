package dev.tensormark.select;

import dev.tensormark.project.ClassFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class's parts with a digest of each, under {@link StableNames} and without debug data.
 *
 * @param layout the digest for {@link Part.Kind#CLASS}
 * @param declarations that for {@link Part.Kind#DECLARATIONS}
 * @param methods by name and descriptor
 * @param staticFields by name
 */
record ClassOutline(
        List<String> supertypes,
        long layout,
        long declarations,
        Map<String, Method> methods,
        Map<String, Long> staticFields) {
    static final ClassOutline ABSENT = new ClassOutline(List.of(), 0, 0, Map.of(), Map.of());

    /** Who may call a method makes no difference to its cost. */
    private static final int NOT_ACCESS =
            ~(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED | Opcodes.ACC_PRIVATE | Opcodes.ACC_DEPRECATED);

    /** The annotations of a class that act without reflection. */
    private static final Pattern READ_BY_THE_RUNTIME = Pattern.compile("L(org/openjdk/jmh|jdk/internal|sun/misc)/.*");

    /**
     * One method, and the members that it names.
     *
     * @param written whether it has code that a person wrote
     * @param overrides whether a call that names another class can end up here
     * @param calls with the lambdas and method references that it makes
     */
    record Method(
            Part part, long digest, boolean written, boolean overrides, List<Call> calls, List<Part> staticFields) {}

    /** The signature is a name with a descriptor. */
    record Call(String owner, String signature, boolean virtual) {}

    /** A jar can have a version of a class for each JDK. A change in any of them counts. */
    static ClassOutline of(List<byte[]> versions, Remapper names, int skipped) {
        List<ClassNode> nodes = new ArrayList<>();
        for (byte[] file : versions) {
            ClassNode node = new ClassNode();
            ClassFiles.reader(file)
                    .accept(new ClassRemapper(node, names), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES | skipped);
            nodes.add(node);
        }
        String type = nodes.get(0).name;
        Map<String, Method> methods = new HashMap<>();
        nodes.stream()
                .flatMap(node -> node.methods.stream())
                .collect(Collectors.groupingBy(method -> method.name + method.desc))
                .forEach((signature, alike) -> methods.put(signature, method(type + "." + signature, alike)));
        Map<String, Long> staticFields = new HashMap<>();
        nodes.stream()
                .flatMap(node -> node.fields.stream())
                .filter(field -> (field.access & Opcodes.ACC_STATIC) != 0)
                .forEach(field -> staticFields.merge(field.name, digest(writer -> write(field, writer)), Long::sum));
        return new ClassOutline(
                nodes.stream()
                        .flatMap(node -> Stream.concat(Stream.ofNullable(node.superName), node.interfaces.stream()))
                        .distinct()
                        .toList(),
                digest(writer -> nodes.forEach(node -> writeLayout(node, writer))),
                digest(writer -> nodes.forEach(node -> writeDeclarations(node, writer))),
                methods,
                staticFields);
    }

    /** The methods that it calls, and those that it makes a lambda or a reference of, in order. */
    static List<Handle> targets(MethodNode method) {
        List<Handle> targets = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions) {
            targets.addAll(targets(instruction));
        }
        return targets;
    }

    private static List<Handle> targets(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            boolean virtual = call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
            return List.of(new Handle(
                    virtual ? Opcodes.H_INVOKEVIRTUAL : Opcodes.H_INVOKESTATIC,
                    call.owner,
                    call.name,
                    call.desc,
                    call.itf));
        }
        return instruction instanceof InvokeDynamicInsnNode dynamic
                ? Stream.of(dynamic.bsmArgs)
                        .filter(Handle.class::isInstance)
                        .map(Handle.class::cast)
                        .toList()
                : List.of();
    }

    private static Method method(String name, List<MethodNode> versions) {
        Set<Call> calls = new HashSet<>();

        Set<Part> fields = new HashSet<>();
        for (MethodNode method : versions) {
            for (Handle target : targets(method)) {
                calls.add(new Call(
                        target.getOwner(),
                        target.getName() + target.getDesc(),
                        target.getTag() == Opcodes.H_INVOKEVIRTUAL || target.getTag() == Opcodes.H_INVOKEINTERFACE));
            }
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof FieldInsnNode field
                        && (field.getOpcode() == Opcodes.GETSTATIC || field.getOpcode() == Opcodes.PUTSTATIC)) {
                    fields.add(new Part(Part.Kind.FIELD, field.owner + "." + field.name));
                }
            }
        }
        MethodNode first = versions.get(0);
        return new Method(
                new Part(Part.Kind.METHOD, name),
                digest(writer -> versions.forEach(method -> writeCode(method, writer))),
                first.instructions.size() > 0
                        && (first.access & Opcodes.ACC_BRIDGE) == 0
                        && !first.name.startsWith("access~"),
                (first.access & Opcodes.ACC_PRIVATE) == 0 && !first.name.startsWith("<"),
                List.copyOf(calls),
                List.copyOf(fields));
    }

    private static void writeCode(MethodNode method, ClassWriter writer) {
        method.accept(
                new MethodVisitor(
                        Opcodes.ASM9,
                        writer.visitMethod(method.access & NOT_ACCESS, method.name, method.desc, null, null)) {
                    @Override
                    public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
                        return READ_BY_THE_RUNTIME.matcher(type).matches()
                                ? super.visitAnnotation(type, visible)
                                : null;
                    }
                });
    }

    private static void writeLayout(ClassNode node, ClassWriter writer) {
        writer.visitField(node.access & NOT_ACCESS, node.superName + node.interfaces, "I", null, null);
        annotations(node.visibleAnnotations)
                .filter(found -> READ_BY_THE_RUNTIME.matcher(found.desc).matches())
                .forEach(found -> found.accept(writer.visitAnnotation(found.desc, true)));
        node.fields.stream()
                .filter(field -> (field.access & Opcodes.ACC_STATIC) == 0)
                .forEach(field -> write(field, writer));
    }

    private static void write(FieldNode field, ClassWriter writer) {
        FieldVisitor written = writer.visitField(field.access & NOT_ACCESS, field.name, field.desc, null, field.value);
        annotations(field.visibleAnnotations).forEach(found -> found.accept(written.visitAnnotation(found.desc, true)));
    }

    private static void writeDeclarations(ClassNode node, ClassWriter writer) {
        writer.visitField(node.access, String.valueOf(node.permittedSubclasses), "I", node.signature, null);
        annotations(node.visibleAnnotations).forEach(found -> found.accept(writer.visitAnnotation(found.desc, true)));
        node.fields.forEach(field -> field.accept(writer));
        node.methods.stream()
                .filter(method -> (method.access & Opcodes.ACC_SYNTHETIC) == 0)
                .forEach(method -> {
                    MethodNode header = new MethodNode(
                            method.access,
                            method.name,
                            method.desc,
                            method.signature,
                            method.exceptions.toArray(String[]::new));
                    header.visibleAnnotations = method.visibleAnnotations;
                    header.visibleParameterAnnotations = method.visibleParameterAnnotations;
                    header.annotationDefault = method.annotationDefault;
                    header.accept(writer);
                });
    }

    private static Stream<AnnotationNode> annotations(@Nullable List<AnnotationNode> all) {
        return all == null ? Stream.of() : all.stream();
    }

    /** ASM writes the content with a constant pool of its own, so the rest of the class leaves no mark on it. */
    private static long digest(Consumer<ClassWriter> content) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, 0, "C", null, null, null);
        content.accept(writer);
        return MurmurHash3.hash128x64(writer.toByteArray())[0];
    }
}
