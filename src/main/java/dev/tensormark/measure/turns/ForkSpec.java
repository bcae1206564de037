package dev.tensormark.measure.turns;

import dev.tensormark.plan.Profile;
import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.stream.Stream;

/**
 * How one side's forks of a case are started and scored.
 *
 * @param id the case as this side runs it
 * @param spliced whether an iteration spans many turns, since a fixture or a counter depends on whole iterations
 * @param perCall whether its scores are for one call, and not for a batch
 * @param takesSamples whether a sample-mode benchmark reports single calls
 */
public record ForkSpec(
        ForkHost host,
        CaseId id,
        List<String> jvmArgs,
        Declared declared,
        boolean spliced,
        boolean perCall,
        boolean takesSamples) {

    public static ForkSpec of(ForkHost host, CaseId id, Profile.Entry entry) throws SideFailure {
        // A single shot is a whole iteration already.
        boolean spliced = !id.mode().equals("ss") && host.splice(id);
        return new ForkSpec(
                host, id, entry.jvmArgs(), host.declared(id).under(entry.settings()), spliced, false, false);
    }

    public ForkSpec takingSamples() {
        return new ForkSpec(host, id, jvmArgs, declared, spliced, perCall, true);
    }

    public ForkSpec with(List<String> moreJvmArgs) {
        List<String> all = Stream.concat(jvmArgs.stream(), moreJvmArgs.stream()).toList();
        return new ForkSpec(host, id, all, declared, spliced, perCall, takesSamples);
    }

    public ForkSpec scoringOneCall() {
        return new ForkSpec(host, id, jvmArgs, declared, spliced, true, takesSamples);
    }

    public int batch() {
        return declared.measurement().batch();
    }

    /** Single shots measure a JVM at a stated age, unless the user asks for a warm-up of their own. */
    public boolean shootsAsDeclared(TimeLimits limits) {
        return takesSingleShots() && (limits.warmUp() == null || limits.warmUp().isZero());
    }

    /** Whether JMH's score is the mean of several threads' times. */
    boolean averagesThreads() {
        return id.mode().equals("avgt") && id.threads() > 1;
    }

    public boolean takesSingleShots() {
        return id.mode().equals("ss");
    }
}
