package dev.tensormark.run;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.List;

/** Judges {@code --require}: every case on a required engine or device must be able to run, and there must be one. */
public final class Requirements {
    private Requirements() {}

    /** One sentence for each requirement that the run does not meet. */
    public static List<String> unmet(RunRecord run) {
        List<String> unmet = new ArrayList<>();
        for (String name : run.required()) {
            List<CaseRecord> affected = run.cases().stream()
                    .filter(one -> one.params().values().stream()
                            .anyMatch(value -> value.equals(name) || kind(value).equals(name)))
                    .toList();
            // A shard may be without such a case by chance.
            if (affected.isEmpty() && run.shard() == null) {
                unmet.add(name + " is required, but no case runs on it. The devices command lists what is here.");
            }
            affected.stream()
                    .filter(one -> one.status() == CaseRecord.Status.UNAVAILABLE)
                    .findFirst()
                    .ifPresent(one -> unmet.add(name + " is required, but "
                            + run.labels().apply(one.id()) + " is unavailable: " + one.reason()));
        }
        return unmet;
    }

    /** A device's name without its number: {@code gpu} for {@code gpu.1}. */
    static String kind(String name) {
        return name.replaceFirst("\\.[0-9]+$", "");
    }
}
