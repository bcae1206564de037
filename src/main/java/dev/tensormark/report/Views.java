package dev.tensormark.report;

import dev.tensormark.result.CaseId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The views on the class path. */
final class Views {
    static final List<View> ALL = ServiceLoader.load(View.class, View.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    private Views() {}

    static Optional<View> of(CaseId id) {
        return ALL.stream().filter(view -> view.has(id)).findFirst();
    }

    /** What each view that has cases here makes of them. */
    static <T> List<T> gather(List<MeasuredCase> all, BiFunction<View, List<MeasuredCase>, Collection<T>> part) {
        return ALL.stream()
                .flatMap(view -> from(view, all, own -> part.apply(view, own)).stream())
                .toList();
    }

    static <T> List<T> from(View view, List<MeasuredCase> all, Function<List<MeasuredCase>, Collection<T>> part) {
        List<MeasuredCase> own = all.stream().filter(row -> view.has(row.id())).toList();
        return own.isEmpty() ? List.of() : List.copyOf(part.apply(own));
    }

    /** The cases that no view has. */
    static List<MeasuredCase> others(List<MeasuredCase> all) {
        return all.stream().filter(row -> of(row.id()).isEmpty()).toList();
    }
}
