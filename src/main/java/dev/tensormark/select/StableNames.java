package dev.tensormark.select;

import static java.util.stream.Collectors.joining;

import dev.tensormark.project.ClassFiles;
import dev.tensormark.project.ClassIndex;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Renames what a compiler numbers, such as {@code lambda$run$3}, {@code Outer$1} and {@code access$000}. Those numbers shift with
 * any edit above them, which would make untouched code look changed. A lambda or an anonymous class is named after the method that
 * has it, and an accessor after what it does.
 */
final class StableNames extends Remapper {
    private static final Pattern ANONYMOUS = Pattern.compile("\\$\\d");
    private static final Pattern LAMBDA = Pattern.compile(".*(lambda|anonfun).*\\d(\\$adapted)?");
    private static final Pattern ACCESSOR = Pattern.compile("access\\$\\d+");
    private static final Pattern TAG = Pattern.compile("~\\p{XDigit}+");

    private final ClassIndex index;

    /** By an outermost class: the stable name of each class in it. */
    private final Map<String, Map<String, String>> families = new ConcurrentHashMap<>();

    /** By a class: the stable name of each numbered method, by its name and descriptor. */
    private final Map<String, Map<String, String>> methods = new ConcurrentHashMap<>();

    StableNames(ClassIndex index) {
        super(Opcodes.ASM9);
        this.index = index;
    }

    /** Without the tags that tell overloads apart. */
    static String plain(String stable) {
        return TAG.matcher(stable).replaceAll("");
    }

    @Override
    public String map(String type) {
        return type.indexOf('$') >= 0 && ANONYMOUS.matcher(type).find()
                ? familyOf(type).getOrDefault(type, type)
                : type;
    }

    /** Undoes {@link #map}. */
    String compiledName(String stable) {
        return stable.indexOf('#') < 0
                ? stable
                : familyOf(stable).entrySet().stream()
                        .filter(type -> type.getValue().equals(stable))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(stable);
    }

    @Override
    public String mapMethodName(String owner, String name, String descriptor) {
        return isNumbered(name)
                ? methods.computeIfAbsent(owner, this::nameMethods).getOrDefault(name + descriptor, name)
                : name;
    }

    /** As in a {@link Part}. */
    String member(String owner, String name, String descriptor) {
        return map(owner) + "." + mapMethodName(owner, name, descriptor) + mapMethodDesc(descriptor);
    }

    private static boolean isNumbered(String name) {
        return name.indexOf('$') >= 0
                && (LAMBDA.matcher(name).matches() || ACCESSOR.matcher(name).matches());
    }

    private Map<String, String> familyOf(String type) {
        return families.computeIfAbsent(StringUtils.substringBefore(type, '$'), this::nameClasses);
    }

    private Map<String, String> nameClasses(String outermost) {
        Map<String, String> stable = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        // By length, an outer class comes before its own, and Outer$9 before Outer$10.
        index.namesStartingWith(outermost + "$").stream()
                .filter(file -> file.endsWith(".class"))
                .map(FilenameUtils::removeExtension)
                .sorted(Comparator.comparingInt(String::length))
                .forEach(type -> {
                    String outer = StringUtils.substringBeforeLast(type, "$");
                    String own = StringUtils.substringAfterLast(type, "$");
                    String start = stable.getOrDefault(outer, outer) + "$";
                    if (StringUtils.isNumeric(own)) {
                        ClassNode node = read(type, ClassReader.SKIP_CODE);
                        String place = node.outerMethod == null
                                ? ((node.access & Opcodes.ACC_SYNTHETIC) == 0 ? "new" : "switch")
                                : node.outerMethod.replaceAll("\\$\\d+$", "") + tag(node.outerMethodDesc);
                        own = place + "#" + counts.merge(start + place, 1, Integer::sum);
                    }
                    stable.put(type, start + own);
                });
        return stable;
    }

    private Map<String, String> nameMethods(String type) {
        Map<String, String> stable = new HashMap<>();
        Map<String, MethodNode> lambdas = new HashMap<>();
        List<MethodNode> all = read(type, ClassReader.SKIP_FRAMES).methods;
        all.stream()
                .filter(method -> LAMBDA.matcher(method.name).matches())
                .forEach(method -> lambdas.put(method.name + method.desc, method));
        for (MethodNode method : all) {
            if (ACCESSOR.matcher(method.name).matches()) {
                stable.put(
                        method.name + method.desc,
                        "access"
                                + tag(Stream.of(method.instructions.toArray())
                                        .map(StableNames::spelt)
                                        .collect(joining())));
            } else if (!isNumbered(method.name)) {
                nameLambdasOf(type, method, method.name + tag(method.desc), lambdas, stable);
            }
        }
        return stable;
    }

    private static void nameLambdasOf(
            String type, MethodNode method, String name, Map<String, MethodNode> unnamed, Map<String, String> stable) {
        int count = 0;
        for (Handle target : ClassOutline.targets(method)) {
            MethodNode lambda =
                    target.getOwner().equals(type) ? unnamed.remove(target.getName() + target.getDesc()) : null;
            if (lambda != null) {
                String own = name + "$lambda#" + ++count;
                stable.put(lambda.name + lambda.desc, own);
                nameLambdasOf(type, lambda, own, unnamed, stable);
            }
        }
    }

    private static String spelt(AbstractInsnNode instruction) {
        return instruction.getOpcode()
                + (instruction instanceof FieldInsnNode field
                        ? field.name
                        : instruction instanceof MethodInsnNode call ? call.name + call.desc : ",");
    }

    private static String tag(String text) {
        return "~" + Integer.toHexString(text.replaceAll("\\$\\d+", "").hashCode());
    }

    /** A class that is absent or unreadable has no members, and keeps its names. */
    private ClassNode read(String type, int skipped) {
        ClassNode node = new ClassNode();
        try {
            ClassFiles.reader(Uncheck.get(() -> index.first(type + ".class")))
                    .accept(node, ClassReader.SKIP_DEBUG | skipped);
            return node;
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
            return new ClassNode();
        }
    }
}
