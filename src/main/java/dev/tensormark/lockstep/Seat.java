package dev.tensormark.lockstep;

import dev.tensormark.agent.Wire;
import dev.tensormark.plan.Profile;
import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.stream.Stream;

/**
 * A side made ready for one case.
 *
 * @param id the case as this side runs it
 * @param spliced whether its iterations are made of many turns, since something in it follows them
 * @param perCall whether its scores are for one call, and not for a batch
 */
record Seat(Player player, CaseId id, List<String> jvmArgs, Declared declared, boolean spliced, boolean perCall) {
    static Seat of(Player player, CaseId id, Profile.Entry entry) throws SideFailure {
        // A single shot is a whole iteration already.
        return new Seat(
                player,
                id,
                entry.jvmArgs(),
                player.declared(id).under(entry.settings()),
                !id.mode().equals("ss") && player.splice(id),
                false);
    }

    Seat takingSamples() {
        return with(List.of(Wire.TAKE_SAMPLES));
    }

    Seat with(List<String> moreJvmArgs) {
        return new Seat(
                player,
                id,
                Stream.concat(jvmArgs.stream(), moreJvmArgs.stream()).toList(),
                declared,
                spliced,
                perCall);
    }

    Seat scoringOneCall() {
        return new Seat(player, id, jvmArgs, declared, spliced, true);
    }

    int batch() {
        return declared.measurement().batch();
    }

    /** Single shots measure a JVM at a stated age, unless the user asks for a warm-up of their own. */
    boolean shootsAsDeclared(Pace pace) {
        return takesSingleShots() && (pace.warmUp() == null || pace.warmUp().isZero());
    }

    boolean takesSingleShots() {
        return id.mode().equals("ss");
    }
}
