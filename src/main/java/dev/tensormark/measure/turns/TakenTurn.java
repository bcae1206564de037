package dev.tensormark.measure.turns;

/**
 * One turn of a fork, with no correction.
 *
 * @param orderedSeconds the length that the turn was to have; 0 for a single shot
 * @param shared whether another fork ran at the same time, which happens only during warm-up
 */
public record TakenTurn(Score score, double orderedSeconds, boolean shared) {}
