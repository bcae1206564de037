package dev.tensormark.suite.run;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Judges {@code --require}: every case on a required engine or device must be able to run, and there must be one. */
public final class Requirements {
    private Requirements() {}

    /** The first unavailable case of each required name that has one. */
    public static Map<String, CaseRecord> unmet(RunRecord run) {
        Map<String, CaseRecord> unmet = new LinkedHashMap<>();
        for (String name : run.required()) {
            run.withStatus(CaseRecord.Status.UNAVAILABLE).stream()
                    .filter(planned -> runsOn(planned, name) && !isAnExtra(planned, run))
                    .findFirst()
                    .ifPresent(planned -> unmet.put(name, planned));
        }
        return unmet;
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
        return run.hasABuiltInProfile()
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
