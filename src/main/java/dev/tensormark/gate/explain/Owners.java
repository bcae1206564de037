package dev.tensormark.gate.explain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which method answers for a stack's cost: the last that is not the JDK's or JMH's. Where that is a helper which
 * grew under one caller and not under its others, it is the caller, since that now asks more of it.
 */
final class Owners {
    private static final Pattern PLATFORM =
            Pattern.compile("(java|javax|jdk|sun|com\\.sun|kotlin|scala|org\\.openjdk\\.jmh)\\..*");
    private static final double MOST_OF_THE_GROWTH = 0.75;

    /** By helper, the calls that lead to it from the caller that answers for it. */
    private final Map<String, List<String>> handedUp = new HashMap<>();

    private record Path(List<String> own, double base, double next) {}

    Owners(Stacks base, Stacks next) {
        Stream.concat(
                        base.by(Owners::own).entrySet().stream()
                                .map(one ->
                                        new Path(one.getKey(), one.getValue().amount(), 0)),
                        next.by(Owners::own).entrySet().stream()
                                .map(one ->
                                        new Path(one.getKey(), 0, one.getValue().amount())))
                .collect(Collectors.groupingBy(path -> path.own.get(0)))
                .forEach(this::followCallers);
    }

    String of(List<String> stack) {
        List<String> own = own(stack);
        List<String> calls = handedUp.getOrDefault(own.get(0), own.subList(0, 1));
        String method = own.get(Collections.indexOfSubList(own, calls) == 0 ? calls.size() - 1 : 0);
        String last = stack.get(stack.size() - 1);
        return isAMethod(last) || stack.size() == 1
                ? method
                : method + " " + (last.startsWith("(") ? last : "(" + last + ")");
    }

    private void followCallers(String helper, List<Path> all) {
        List<Path> paths = all;
        for (int depth = 1; growth(paths) > 0; depth++) {
            int up = depth;
            List<Path> through = paths.stream()
                    .filter(path -> path.own.size() > up)
                    .collect(Collectors.groupingBy(path -> path.own.get(up)))
                    .values()
                    .stream()
                    .max(Comparator.comparingDouble(Owners::growth))
                    .orElse(List.of());
            if (growth(through) < MOST_OF_THE_GROWTH * growth(paths)) {
                return;
            }
            double othersBase = base(paths) - base(through);
            double othersGrowth = growth(paths) - growth(through);
            // The other callers use it enough to tell, and by their share they grew less than a third as much.
            if (othersBase > 0.15 * base(paths)
                    && othersBase > 0.1 * growth(through)
                    && 3 * othersGrowth * base(through) < growth(through) * othersBase) {
                handedUp.put(helper, through.get(0).own.subList(0, depth + 1));
            }
            paths = through;
        }
    }

    /** The innermost first, with a recursive method once. A stack that is all the JDK's keeps its last frame. */
    private static List<String> own(List<String> stack) {
        List<String> inward = new ArrayList<>(stack);
        Collections.reverse(inward);
        List<String> own = inward.stream()
                .filter(frame -> isAMethod(frame) && !PLATFORM.matcher(frame).matches())
                .distinct()
                .toList();
        return own.isEmpty()
                ? List.of(inward.stream().filter(Owners::isAMethod).findFirst().orElse(inward.get(0)))
                : own;
    }

    private static boolean isAMethod(String frame) {
        return !frame.startsWith("(") && !frame.startsWith(FlightRecording.ALLOCATES);
    }

    private static double base(List<Path> paths) {
        return paths.stream().mapToDouble(Path::base).sum();
    }

    private static double growth(List<Path> paths) {
        return paths.stream().mapToDouble(path -> path.next - path.base).sum();
    }
}
