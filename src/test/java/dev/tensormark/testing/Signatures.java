package dev.tensormark.testing;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apiguardian.api.API;
import org.openjdk.jmh.annotations.Param;

/** What other people's programs can link against, as one line for each fact. Running it prints them. */
public final class Signatures {
    /** Every class of the product, read once for all tests. */
    public static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("jmh_generated"))
            .importPackages("dev.tensormark");

    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");

    private Signatures() {}

    public static void main(String[] args) {
        offered().forEach(System.out::println);
    }

    public static SortedSet<String> offered() {
        SortedSet<String> lines = new TreeSet<>();
        for (JavaClass imported : PRODUCT) {
            Class<?> type = imported.reflect();
            if (isOffered(type)) {
                factsOf(type).forEach(fact -> lines.add(shorten(type.getName() + ": " + fact)));
            }
        }
        return lines;
    }

    private static boolean isOffered(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && !isInternal(type)
                && (type.getEnclosingClass() == null || isOffered(type.getEnclosingClass()));
    }

    private static boolean isInternal(AnnotatedElement element) {
        API marked = element.getAnnotation(API.class);
        return marked != null && marked.status() == API.Status.INTERNAL;
    }

    private static Stream<String> factsOf(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        ClassUtils.getAllSuperclasses(type).stream(), ClassUtils.getAllInterfaces(type).stream())
                .filter(parent -> isOffered(parent) && parent != Object.class)
                .map(parent -> "is a " + parent.getName());
        Stream<String> parameters = Stream.of(type.getDeclaredFields())
                .filter(field -> field.isAnnotationPresent(Param.class))
                .map(field -> "takes -p " + field.getName());
        return Stream.of(
                        Stream.of(type.toGenericString().replace(type.getName(), "_")),
                        supertypes,
                        parameters,
                        visible(type.getDeclaredConstructors()).map(Constructor::toGenericString),
                        visible(type.getDeclaredMethods()).map(Method::toGenericString),
                        visible(type.getDeclaredFields()).map(Signatures::describe))
                .flatMap(facts -> facts)
                .map(fact -> fact.replace(type.getName() + ".", "").replace("synchronized ", ""));
    }

    private static <T extends Member & AnnotatedElement> Stream<T> visible(T[] members) {
        return Stream.of(members)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member ->
                        !member.isSynthetic() && !isInternal(member) && !OF_EVERY_OBJECT.contains(member.getName()));
    }

    /** The compiler copies a constant's value into the programs that use it. */
    private static String describe(Field field) {
        boolean constant = Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        try {
            return field.toGenericString() + (constant ? " = " + field.get(null) : "");
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static String shorten(String line) {
        return List.of("dev.tensormark.", "java.lang.", "java.util.", "public ").stream()
                .reduce(line, (text, common) -> text.replace(common, ""));
    }
}
