package dev.tensormark.select;

import dev.tensormark.select.Impact.Touch;
import dev.tensormark.select.Part.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The parts of one trace that differ between the sides. It is all that is remembered of the trace, since a suite's traces are large.
 */
record Exposure(Map<Part, Touch> touches, List<Trace.Work> spans, long millis) {
    /** The footprints are those of the trace in the base and in the new side. It holds for at least one of them. */
    static Exposure of(Trace trace, BuildDiff diff, Footprint inBase, Footprint inNew) {
        boolean ofTheNew = inNew.fingerprint() == trace.fingerprint();
        Map<Part, Contact> changed = new HashMap<>();
        for (Footprint footprint : List.of(inBase, inNew)) {
            footprint.parts.forEach((part, contact) -> {
                if (diff.differs(part) && !followsFromAnother(part, contact, diff)) {
                    changed.put(part, contact);
                }
            });
        }
        Map<Part, Touch> touches = changed.isEmpty()
                ? new HashMap<>()
                : weighed(changed, trace, ofTheNew ? diff.next : diff.base, ofTheNew);
        if (trace.seen().containsKey(Kind.NATIVE_CODE)) {
            diff.data().ifPresent(file -> touches.put(new Part(Kind.NATIVE_CODE, file), Touch.USED));
        }
        if (trace.seen().containsKey(Kind.CHILD_PROCESS)) {
            diff.otherCodeOrData()
                    .or(diff::editedBenchmark)
                    .ifPresent(name -> touches.put(new Part(Kind.CHILD_PROCESS, name), Touch.USED));
        }
        return new Exposure(touches, trace.spans(), trace.millis());
    }

    /** A callee that only one side has comes with a changed caller or override, which is listed itself. */
    private static boolean followsFromAnother(Part part, Contact contact, BuildDiff diff) {
        return contact == Contact.CALLABLE && (diff.base.digest(part) == 0 || diff.next.digest(part) == 0);
    }

    private static Map<Part, Touch> weighed(Map<Part, Contact> changed, Trace trace, Contents side, boolean ofTheNew) {
        double all = Math.max(
                1,
                trace.methods().values().stream().mapToDouble(Trace.Run::timed).sum());
        Map<String, Double> ofClasses = new HashMap<>();
        trace.methods()
                .forEach((name, run) -> side.method(name).filter(method -> run.timed() > 0).stream()
                        .flatMap(method -> Stream.concat(Stream.of(method.part()), method.staticFields().stream()))
                        .map(Part::type)
                        .distinct()
                        .forEach(type -> ofClasses.merge(type, run.timed() / all, Double::sum)));
        Map<Part, Touch> touches = new HashMap<>();
        changed.forEach((part, contact) -> {
            Trace.Run run = part.kind() == Kind.METHOD ? trace.methods().get(part.name()) : null;
            double weight = run != null && contact == Contact.TIMED
                    ? run.timed() / all
                    : part.isCode() ? ofClasses.getOrDefault(part.type(), 0.0) : 0;
            // The two versions of a method number their blocks differently.
            touches.put(part, new Touch(contact, weight, run != null && ofTheNew ? run.blocks() : 0));
        });
        return touches;
    }
}
