package dev.tensormark.select;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How the change between two sides touches one case. With no touch, the case is not affected.
 *
 * @param growth the share by which the new side's calls run more instructions or allocate more bytes; 0 if they do not, or if that is unknown
 * @param traced how long a trace of it took, which is about what each of its forks spends on set-up
 */
public record Impact(Map<Part, Touch> touches, double growth, Duration traced) {
    public static final Impact NONE = new Impact(Map.of(), 0, Duration.ZERO);

    /**
     * How a case meets one part that differs.
     *
     * @param weight the share of its timed instructions that a method runs itself. For other code, that of the methods that belong
     *     to the part's class or read its static fields.
     * @param blocks of a method, those that the new side ran
     */
    public record Touch(Contact contact, double weight, long blocks) {
        static final Touch USED = new Touch(Contact.USED, 0, 0);

        /** The closest first, and then the heaviest. */
        static final Comparator<Touch> CLOSEST_FIRST =
                Comparator.comparing(Touch::contact).thenComparing(Touch::weight, Comparator.reverseOrder());

        Touch and(Touch other) {
            Touch closer = CLOSEST_FIRST.compare(this, other) <= 0 ? this : other;
            return new Touch(closer.contact, closer.weight, blocks | other.blocks);
        }
    }

    public boolean isAffected() {
        return !touches.isEmpty();
    }

    public Optional<String> whyUntraced() {
        return touches.keySet().stream()
                .filter(part -> part.kind() == Part.Kind.UNTRACED)
                .map(Part::name)
                .findFirst();
    }

    Impact with(Part part) {
        Map<Part, Touch> more = new HashMap<>(touches);
        more.put(part, Touch.USED);
        return new Impact(more, growth, traced);
    }

    boolean needsItsOwnVerdict() {
        return touches.keySet().stream().anyMatch(Part::needsEveryCase);
    }

    boolean isComparable() {
        return !has(Part.Kind.NEW_CASE) && !has(Part.Kind.UNTRACED);
    }

    /** Whether it could read a changed file unseen, so that nothing tells which cases do. */
    boolean readsUnseen() {
        return has(Part.Kind.NATIVE_CODE) || has(Part.Kind.CHILD_PROCESS);
    }

    private boolean has(Part.Kind kind) {
        return touches.keySet().stream().anyMatch(part -> part.kind() == kind);
    }

    /** Whether its timed calls run changed code or use changed data, as against meeting it in set-up or perhaps not at all. */
    boolean isDirect() {
        return touches.entrySet().stream()
                .anyMatch(touch -> switch (touch.getKey().kind()) {
                    case METHOD -> touch.getValue().contact == Contact.TIMED;
                    case CLASS, FIELD -> touch.getValue().weight > 0;
                    case OVERRIDE, DECLARATIONS -> false;
                    default -> true;
                });
    }

    /** The touch that says best why it is affected. */
    public Map.Entry<Part, Touch> closest() {
        return touches.entrySet().stream()
                .min(Comparator.comparing((Map.Entry<Part, Touch> touch) ->
                                !touch.getKey().needsEveryCase())
                        .thenComparing(Map.Entry::getValue, Touch.CLOSEST_FIRST)
                        .thenComparing(touch -> touch.getKey().kind())
                        .thenComparing(touch -> touch.getKey().name()))
                .orElseThrow();
    }
}
