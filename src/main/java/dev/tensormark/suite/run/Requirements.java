package dev.tensormark.suite.run;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunRecord;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Judges {@code --require}: every case on a required engine or device must be able to run, and there must be one. */
public final class Requirements {
    private Requirements() {}

    /** One sentence for each required name that has an unavailable case. */
    public static List<String> unmet(RunRecord run) {
        return run.required().stream()
                .flatMap(name -> run.withStatus(CaseRecord.Status.UNAVAILABLE).stream()
                        .filter(planned -> runsOn(planned, name) && !isAnExtra(planned, run))
                        .limit(1)
                        .map(planned -> name + " is required, but "
                                + run.labels().apply(planned.id()) + " is unavailable: " + planned.reason()))
                .toList();
    }

    static void checkPlanned(List<String> required, Supplier<Stream<CaseRecord>> suite) {
        for (String name : required) {
            if (suite.get().noneMatch(planned -> runsOn(planned, name))) {
                throw new UnavailableException(
                        name + " is required, but no case runs on it. The devices command lists what is here.");
            }
        }
    }

    /** The built-in profiles try int8 on any model. That it has nothing to quantize says nothing of an engine that runs it. */
    private static boolean isAnExtra(CaseRecord planned, RunRecord run) {
        return RunRecord.BUILT_IN_PROFILES.contains(run.profile())
                && "int8".equals(planned.params().get("precision"))
                && run.cases().stream()
                        .anyMatch(other -> !"int8".equals(other.params().get("precision")));
    }

    private static boolean runsOn(CaseRecord planned, String name) {
        return planned.params().values().stream()
                .anyMatch(value -> value.equals(name) || kind(value).equals(name));
    }

    /** A device's name without its number: {@code gpu} for {@code gpu.1}. */
    static String kind(String name) {
        return name.replaceFirst("\\.[0-9]+$", "");
    }
}
