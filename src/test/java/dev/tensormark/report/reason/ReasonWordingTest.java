package dev.tensormark.report.reason;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.gate.Reason;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReasonWordingTest {
    private static final Map<Class<?>, Object> SAMPLES = Map.ofEntries(
            Map.entry(String.class, "text"),
            Map.entry(int.class, 1),
            Map.entry(long.class, 1L),
            Map.entry(double.class, 1.0),
            Map.entry(Double.class, 1.0),
            Map.entry(boolean.class, true),
            Map.entry(Duration.class, Duration.ofSeconds(1)),
            Map.entry(OptionalInt.class, OptionalInt.of(1)),
            Map.entry(Path.class, Path.of("file")),
            Map.entry(Pattern.class, Pattern.compile("a")),
            Map.entry(Set.class, Set.of("one")),
            Map.entry(List.class, List.of()),
            Map.entry(Map.class, Map.of()));

    static Stream<Class<?>> kinds() {
        return Stream.of(Reason.class.getPermittedSubclasses())
                .flatMap(family -> family.isSealed() ? Stream.of(family.getPermittedSubclasses()) : Stream.of(family));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyKindOfReasonHasWords(Class<?> kind) throws ReflectiveOperationException {
        assertThat(((Reason) sample(kind)).text()).isNotBlank().doesNotContain("null");
    }

    private static Object sample(Class<?> type) throws ReflectiveOperationException {
        if (type.isEnum()) {
            return type.getEnumConstants()[type.getEnumConstants().length - 1];
        }
        if (!type.isRecord()) {
            return SAMPLES.get(type);
        }
        Class<?>[] parts = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        List<Object> values = new ArrayList<>();
        for (Class<?> part : parts) {
            values.add(sample(part));
        }
        return type.getDeclaredConstructor(parts).newInstance(values.toArray());
    }
}
