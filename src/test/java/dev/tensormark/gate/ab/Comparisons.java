package dev.tensormark.gate.ab;

import dev.tensormark.common.Interruption;
import dev.tensormark.common.Scratch;
import dev.tensormark.gate.Acceptance;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Terms;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Verdicts;
import dev.tensormark.select.Selector;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What tests of whole comparisons share: two made-up sides and a made-up clock. */
abstract class Comparisons {
    final AtomicLong clock = new AtomicLong();
    final List<String> turns = new ArrayList<>();
    final FakeSide base = new FakeSide("base", clock, turns);
    final FakeSide next = new FakeSide("new", clock, turns);
    final List<Verdicts> soFar = new ArrayList<>();
    final List<Recording> recordings = new ArrayList<>();
    Duration maxTime;
    Duration warmUp;
    Duration totalTime;
    boolean steady = true;
    Set<ExtraMetric> metrics = Set.of();
    List<GateRule> rules = List.of();
    List<Acceptance> accepted = List.of();
    Side baseSide = Side.ofThisJar();
    Side newSide = Side.ofThisJar();
    int interruptedAfterTurns = Integer.MAX_VALUE;

    Optional<Verdicts> compare(String pattern, String shard) throws IOException {
        AbRequest request = new AbRequest(
                new Selection(List.of(pattern), List.of(), shard),
                Profile.NONE,
                List.of(),
                null,
                new Terms(0.05, rules, metrics, accepted, List.of()),
                new TimeLimits(maxTime, warmUp),
                totalTime,
                false,
                true,
                false,
                steady);
        Interruption interruption = new Interruption() {
            @Override
            public boolean isRequested() {
                return turns.size() > interruptedAfterTurns;
            }

            @Override
            public boolean wasTheCause() {
                return isRequested();
            }
        };
        try (Scratch scratch = new Scratch();
                AbComparison lockstep = new AbComparison(
                        request,
                        (role, side) -> role.equals("base") ? base : next,
                        FakeSide.machine(2, clock),
                        interruption,
                        new Selector.Means(scratch, scratch.path(), 1, Duration.ofMinutes(1), line -> {}))) {
            lockstep.recordWith(recordings::add);
            return lockstep.compareUnlocked(Modules.of(baseSide), Modules.of(newSide), soFar::add);
        }
    }

    static List<String> outcomes(Verdicts verdicts) {
        return verdicts.cases().stream()
                .map(one -> one.id().method() + " " + one.verdict())
                .toList();
    }
}
