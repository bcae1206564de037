package dev.tensormark.common.facts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.facts.OutputFacts.Kind;
import dev.tensormark.common.facts.OutputRuling.Ground;
import java.util.List;
import java.util.Objects;

/** Clears or fails each output of a model, or leaves it not checked, for every command that has a limit on them. */
record OutputJudge(AccuracyLimit limit, double usualShare, String basis) {
    /**
     * Another engine's rounding moves a quantized model about as far as graph optimization does. For the quantized MiniLM it was 0.7 to
     * 1.2 times as far.
     */
    private static final double OWN_SPREADS = 2;

    List<OutputRuling> ruleOn(List<OutputFacts> outputs) {
        boolean scoreIsIdle = limit.score() != null && outputs.stream().allMatch(output -> output.minScore() == null);
        return outputs.stream()
                .map(this::ruleOn)
                .map(found -> scoreIsIdle && (found.isCleared() || found.ground() == Ground.NOT_JUDGED)
                        ? ruling(found.output(), Ground.NOT_SCORED, 0)
                        : found)
                .toList();
    }

    private OutputRuling ruleOn(OutputFacts output) {
        Kind kind = requireNonNull(output.compared());
        if (kind.isBroken()) {
            return ruling(output, Ground.WRONG, 0);
        }
        OutputRuling byError = byError(output, kind);
        if (limit.score() == null || output.minScore() == null || kind == Kind.EMPTY) {
            return byError;
        }
        if (output.minScore() < limit.score()) {
            return ruling(output, Ground.UNDER_SCORE, limit.score());
        }
        // A tolerance holds beside a score, but labels have no size for it to judge.
        OutputRuling bySize = kind == Kind.OTHER_LABELS ? byTolerance(output) : byError;
        return bySize.isFailed() && kind != Kind.LABELS ? bySize : ruling(output, Ground.SCORES_ENOUGH, limit.score());
    }

    private OutputRuling byError(OutputFacts output, Kind kind) {
        OutputRuling found = switch (kind) {
            case NUMBERS, LABELS -> limit.hasATolerance() ? byTolerance(output) : byTheUsualShare(output);
            case OTHER_LABELS, OTHER_MASK, OTHER_SHAPE ->
                ruling(output, limit.hasATolerance() ? Ground.WRONG : Ground.NOT_JUDGED, 0);
            default -> ruling(output, Ground.NOT_COMPARED, 0);
        };
        if (found.differs()
                && output.maxOwnSpread() != null
                && !output.differsByMoreThan(OWN_SPREADS * output.maxOwnSpread())) {
            return ruling(output, Ground.WITHIN_OWN_SPREAD, 0);
        }
        Double apartFromTies = output.maxErrorApartFromTies();
        return found.differs()
                        && apartFromTies != null
                        && apartFromTies <= requireNonNullElse(limit.share(), usualShare)
                ? ruling(output, Ground.UNSEEN_TIE, 0)
                : found;
    }

    private OutputRuling byTolerance(OutputFacts output) {
        Double share = output.maxRelativeError();
        Double amount = output.maxError();
        Double decibels = output.minSnrDb();
        if (limit.share() != null && share != null && share > limit.share()) {
            return ruling(output, Ground.OVER_SHARE, limit.share());
        }
        if (limit.amount() != null && amount != null && amount > limit.amount()) {
            return ruling(output, Ground.OVER_AMOUNT, limit.amount());
        }
        if (limit.decibels() != null && decibels != null && decibels < limit.decibels()) {
            return ruling(output, Ground.UNDER_SNR, limit.decibels());
        }
        boolean lacksAFigure = (limit.share() != null && share == null)
                || (limit.amount() != null && amount == null)
                || (limit.decibels() != null && decibels == null && !Objects.equals(amount, 0.0));
        return lacksAFigure
                ? ruling(OutputFacts.blank(output.name(), Kind.NO_REFERENCE), Ground.NOT_COMPARED, 0)
                : ruling(output, Ground.WITHIN_TOLERANCE, requireNonNullElse(limit.share(), 0.0));
    }

    private OutputRuling byTheUsualShare(OutputFacts output) {
        double share = requireNonNullElse(output.maxRelativeError(), Double.POSITIVE_INFINITY);
        return ruling(output, share <= usualShare ? Ground.WITHIN_TOLERANCE : Ground.NOT_JUDGED, usualShare);
    }

    private OutputRuling ruling(OutputFacts output, Ground ground, double bound) {
        return new OutputRuling(output, ground, bound, basis);
    }
}
