package dev.tensormark.select;

import dev.tensormark.select.ClassOutline.Call;
import dev.tensormark.select.ClassOutline.Method;
import dev.tensormark.select.Part.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** All that a traced case depends on in one side: what it ran and opened, and what that code leads to. */
final class Footprint {
    /** What a timer or an executor calls, perhaps after the trace has ended. */
    private static final List<Call> TASKS = List.of(
            new Call("java/lang/Runnable", "run()V", true),
            new Call("java/util/concurrent/Callable", "call()Ljava/lang/Object;", true));

    final Map<Part, Contact> parts = new HashMap<>();
    private final Contents side;
    private long fingerprint;

    private Footprint(Contents side) {
        this.side = side;
    }

    static Footprint of(Trace trace, Contents side) {
        Footprint footprint = new Footprint(side);
        Set<String> classes = new HashSet<>(trace.seen(Kind.CLASS));
        Set<String> signatures = new HashSet<>();
        Set<Call> calls = new HashSet<>(TASKS);
        trace.seen()
                .forEach((kind, names) ->
                        names.forEach(name -> footprint.parts.put(new Part(kind, name), Contact.USED)));
        trace.methods().forEach((name, run) -> {
            footprint.parts.put(new Part(Kind.METHOD, name), run.timed() > 0 ? Contact.TIMED : Contact.SET_UP);
            signatures.add(StringUtils.substringAfter(name, '.'));
            side.method(name).ifPresent(method -> {
                classes.add(method.part().type());
                method.staticFields().forEach(field -> footprint.parts.put(field, Contact.USED));
                calls.addAll(method.calls());
            });
        });
        calls.forEach(call -> signatures.add(call.signature()));
        footprint.addCallees(calls, classes);
        footprint.addOverrides(signatures, classes);
        for (Part part : footprint.parts.keySet()) {
            footprint.fingerprint += side.digest(part) * (2L * part.name().hashCode() + 1);
        }
        return footprint;
    }

    /** A resize or an eviction may come too rarely for a trace, so what traced code can call is a doubt. */
    private void addCallees(Set<Call> calls, Set<String> classes) {
        Map<String, List<Call>> virtual =
                calls.stream().filter(Call::virtual).collect(Collectors.groupingBy(Call::owner));
        calls.forEach(call -> side.resolve(call).ifPresent(this::addCallee));
        for (String type : classes) {
            for (String ancestor : side.ancestors(type)) {
                for (Call call : virtual.getOrDefault(ancestor, List.of())) {
                    side.resolve(new Call(type, call.signature(), true)).ifPresent(this::addCallee);
                }
            }
        }
    }

    /** With the helpers that it has in its own class, since a rare path is seldom one method. */
    private void addCallee(Method method) {
        if (parts.putIfAbsent(method.part(), Contact.CALLABLE) == null) {
            String type = method.part().type();
            method.calls().stream()
                    .filter(call -> call.owner().equals(type))
                    .forEach(call -> side.resolve(call).ifPresent(this::addCallee));
        }
    }

    /** An override that comes or goes changes where calls end up, and what the JIT compiler can inline. The JDK can call its own signatures unseen. */
    private void addOverrides(Set<String> signatures, Set<String> classes) {
        classes.stream()
                .flatMap(type -> side.ancestors(type).stream())
                .distinct()
                .filter(type -> side.outline(type).layout() == 0)
                .forEach(type ->
                        signatures.addAll(side.anyOutline(type).methods().keySet()));
        for (String type : classes) {
            side.outline(type).methods().forEach((signature, method) -> {
                if (method.overrides() && signatures.contains(signature)) {
                    parts.put(new Part(Kind.OVERRIDE, method.part().name()), Contact.USED);
                }
            });
        }
    }

    /** Of each part with its content, in any order. */
    long fingerprint() {
        return fingerprint;
    }
}
