package dev.tensormark.select;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.Type;

/**
 * Something that a case depends on, and that can differ between two sides.
 *
 * @param name a class as {@code a/b/C}, a member as {@code a/b/C.f(I)V} or {@code a/b/C.field}, a path, or as its kind says
 */
public record Part(Kind kind, String name) {
    public enum Kind {
        /** A method's code. */
        METHOD,
        /** A class's supertypes, instance fields and JMH annotations, or its absence. */
        CLASS,
        /** A static field's type, modifiers and constant. */
        FIELD,
        /** Whether a class declares a method that a call can be dispatched to. */
        OVERRIDE,
        /** All that reflection shows of a class. */
        DECLARATIONS,
        /** On the class path. A folder stands for all that it holds. */
        RESOURCE,
        /** Outside the class path, from the top of the repository. */
        FILE,
        /** The names in such a folder. */
        FOLDER,
        /** A changed file that the case's native code could read unseen. */
        NATIVE_CODE,
        /** Anything changed that a process of the case could read unseen. */
        CHILD_PROCESS,
        /** The benchmark of a case that the base lacks. */
        NEW_CASE,
        /** The JVM or its options. This and the kinds below tell nothing of where a change weighs, so no case stands for another. */
        JVM,
        /** The build's settings for JMH, or the JVM options in a benchmark's annotations. */
        SETTINGS,
        /** JMH itself, or a file that the JDK reads once for all cases. */
        RUNTIME,
        PARAMETERS,
        /** Named by why the case could not be traced. */
        UNTRACED
    }

    boolean needsEveryCase() {
        return kind.compareTo(Kind.JVM) >= 0;
    }

    boolean isCode() {
        return kind.compareTo(Kind.DECLARATIONS) <= 0;
    }

    /** The class of a part that is code. */
    String type() {
        return StringUtils.substringBefore(name, '.');
    }

    /** Its name as a reader of Java would write it. */
    public String label() {
        if (!isCode()) {
            return name;
        }
        String plain = StableNames.plain(name);
        int arguments = plain.indexOf('(');
        return arguments < 0
                ? plain.replace('/', '.')
                : plain.substring(0, arguments).replace('/', '.')
                        + Stream.of(Type.getArgumentTypes(plain.substring(arguments)))
                                .map(type -> ClassUtils.getShortClassName(type.getClassName()))
                                .collect(joining(", ", "(", ")"));
    }
}
