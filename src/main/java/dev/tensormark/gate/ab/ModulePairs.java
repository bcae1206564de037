package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.plan.Listed;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import dev.tensormark.select.Selector;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Each module of the base beside the same one of the new side. Owns their comparers, of which only one has its JVMs running. */
final class ModulePairs implements AutoCloseable {
    private final Map<String, Pair> pairs = new TreeMap<>();

    private @Nullable CaseComparer running;

    /** For a module that only one side has, both sides are that one, and the other's list of benchmarks is empty. */
    record Pair(String module, Side base, Side next, List<Listed> ofBase, List<Listed> ofNew, CaseComparer comparer) {}

    interface Opener {
        CaseComparer open(Side base, Side next) throws IOException;
    }

    /** Lists the benchmarks of every module. */
    ModulePairs(Modules base, Modules next, Opener opener) throws IOException {
        Map<String, Side> before = withNewNames(base.sides(), next.sides().keySet());
        Set<String> modules = new TreeSet<>(before.keySet());
        modules.addAll(next.sides().keySet());
        try {
            for (String module : modules) {
                Side ofBase = before.getOrDefault(module, next.sides().get(module));
                Side ofNew = next.sides().getOrDefault(module, ofBase);
                rest();
                running = opener.open(requireNonNull(ofBase), requireNonNull(ofNew));
                String name = StringUtils.defaultIfEmpty(module, ".");
                pairs.put(
                        name,
                        new Pair(
                                name,
                                ofBase,
                                ofNew,
                                before.containsKey(module) ? running.lists.get(0) : List.of(),
                                next.sides().containsKey(module) ? running.lists.get(1) : List.of(),
                                running));
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** If each side has just one module that the other lacks, it was moved. */
    private static Map<String, Side> withNewNames(Map<String, Side> base, Set<String> ofNew) {
        List<String> gone =
                base.keySet().stream().filter(module -> !ofNew.contains(module)).toList();
        List<String> added =
                ofNew.stream().filter(module -> !base.containsKey(module)).toList();
        Map<String, Side> renamed = new TreeMap<>(base);
        if (gone.size() == 1 && added.size() == 1) {
            renamed.put(added.get(0), renamed.remove(gone.get(0)));
        }
        return renamed;
    }

    List<Pair> all() {
        return List.copyOf(pairs.values());
    }

    /** For questions about a case that start no fork. */
    CaseComparer of(PlannedCase planned) {
        return requireNonNull(pairs.get(planned.module())).comparer;
    }

    /** For measuring a case. The JVMs and the copied files of any other module are given up first. */
    CaseComparer use(PlannedCase planned) {
        if (!of(planned).equals(running)) {
            rest();
            running = of(planned);
        }
        return of(planned);
    }

    private void rest() {
        if (running != null) {
            running.rest();
        }
    }

    /** Does the work once for each module, with the cases that belong to that module. */
    void eachWith(List<PlannedCase> cases, IOBiConsumer<SideChanges, List<PlannedCase>> work) throws IOException {
        for (Pair pair : pairs.values()) {
            work.accept(
                    pair.comparer.changes,
                    cases.stream()
                            .filter(planned -> planned.module().equals(pair.module))
                            .toList());
        }
    }

    /** The new and changed methods that no traced case of any module ran, in order. */
    List<String> notCovered() throws IOException {
        Map<Selector.ChangedMethod, Boolean> wasRun = new HashMap<>();
        for (Pair pair : pairs.values()) {
            pair.comparer.changes.coverage().forEach((method, run) -> wasRun.merge(method, run, Boolean::logicalOr));
        }
        return wasRun.entrySet().stream()
                .filter(method -> !method.getValue())
                .map(method -> method.getKey().label())
                .distinct()
                .sorted()
                .toList();
    }

    boolean wasInterrupted() {
        return requireNonNull(running).wasInterrupted();
    }

    @Override
    public void close() {
        pairs.values().forEach(pair -> pair.comparer.close());
    }
}
