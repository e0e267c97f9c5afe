package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.trace.Remark;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Finds the loop in which one actor takes the same steps with the same results, and changes nothing that lasts. Each
 * further round is then as if it had not happened, apart from the time that it takes and the count that it adds to.
 */
final class Retries {
    /** A loop goes round at least so often before it is taken to count no more. Its sleeps then grow, so that time runs out. */
    private static final int LEAST_COUNTED_ROUNDS = 1000;

    /** A cheap loop is counted for longer: for so many steps, where the start or end of a process costs as much as many. */
    private static final int MOST_EFFORT = 10_000;

    private static final int EFFORT_OF_A_PROCESS = 25;

    /** After so many more rounds it has overslept for years. */
    private static final int OVERSLEEPING_ROUNDS = 38;

    private static final int ROUNDS_WITH_A_SLEEP = 2;

    /** Straight code often looks at a file a few times over. */
    private static final int ROUNDS_WITHOUT = 5;

    private static final int LONGEST_ROUND = 500;

    private final List<Beat> beats = new ArrayList<>();
    private final Set<Long> shapesSeen = new HashSet<>();
    private List<Beat> round = List.of();
    private int stepsInLoop;
    private long since;
    private int counted;

    /**
     * One step.
     *
     * @param shape what it was about to do
     * @param outcome its result, and whatever else sets it apart
     * @param refused whether it found a lock or a name taken
     * @param processes how many processes it started or ended
     * @param enabledBefore the tasks that could have moved in its place
     */
    record Beat(
            long shape,
            long outcome,
            boolean refused,
            int processes,
            Effect.Echo echo,
            boolean afterSleep,
            Footprint footprint,
            When when,
            BitSet enabledBefore) {
        boolean repeats(Beat other) {
            return shape == other.shape
                    && outcome == other.outcome
                    && (echo.files() == other.echo.files() || echo.ages() == other.echo.ages());
        }
    }

    /** The index of a step's event, how many steps the trace had before it, and the virtual time. */
    record When(int event, int step, long time) {}

    /** Returns whether the step goes on with the loop that has been found. */
    boolean add(Beat beat) {
        boolean goesOn = !round.isEmpty() && beat.repeats(expected());
        if (goesOn && ++stepsInLoop % round.size() == 0) {
            goesOn = beat.echo().residue() == round.get(round.size() - 1).echo().residue();
        }
        if (!goesOn) {
            round = List.of();
        }
        if (beats.size() == 2 * ROUNDS_WITHOUT * LONGEST_ROUND) {
            beats.subList(0, beats.size() / 2).clear();
        }
        beats.add(beat);
        shapesSeen.add(beat.shape());
        return goesOn;
    }

    /** Another of the actor's strands has come between. */
    void forget() {
        beats.clear();
        round = List.of();
    }

    Beat expected() {
        return round.get(stepsInLoop % round.size());
    }

    boolean isAtStartOfRound() {
        return !round.isEmpty() && stepsInLoop % round.size() == 0;
    }

    /** Returns the steps that have only repeated a round, if the next one would begin that round again. */
    List<Beat> repeatedBefore(long nextShape, boolean nextAfterSleep) {
        int size = beats.size();
        if (!round.isEmpty()) {
            return isAtStartOfRound() && expected().shape() == nextShape
                    ? beats.subList(size - round.size(), size)
                    : List.of();
        }
        int rounds = nextAfterSleep ? ROUNDS_WITH_A_SLEEP : ROUNDS_WITHOUT;
        for (int length = 1; length <= Math.min(LONGEST_ROUND, size / rounds); length++) {
            Beat first = beats.get(size - length);
            if (first.shape() == nextShape && first.afterSleep() == nextAfterSleep && endsInRounds(length, rounds)) {
                round = List.copyOf(beats.subList(size - length, size));
                stepsInLoop = rounds * length;
                int effort = round.stream()
                        .mapToInt(beat -> 1 + EFFORT_OF_A_PROCESS * beat.processes())
                        .sum();
                counted = Math.max(LEAST_COUNTED_ROUNDS, MOST_EFFORT / effort);
                since = beats.get(size - stepsInLoop).when().time();
                return beats.subList(size - stepsInLoop + length, size);
            }
        }
        return List.of();
    }

    /**
     * Returns the steps since the last sleep, if they are at least the second try in a row that was refused and left
     * nothing. Such a try is as idle as a repeat, though it met another state.
     */
    List<Beat> refusedAgainBefore(long nextShape) {
        int start = beats.size() - 1;
        while (start > 0 && !beats.get(start).afterSleep()) {
            start--;
        }
        List<Beat> again = beats.subList(Math.max(start, 0), beats.size());
        if (start <= 0 || again.get(0).shape() != nextShape || again.stream().noneMatch(Beat::refused)) {
            return List.of();
        }
        long residue = beats.get(beats.size() - 1).echo().residue();
        boolean refusedBefore = false;
        for (int index = start - 1; index >= 0 && !refusedBefore; index--) {
            refusedBefore = beats.get(index).refused();
            if (beats.get(index).afterSleep()) {
                break;
            }
        }
        return refusedBefore && beats.get(start - 1).echo().residue() == residue ? again : List.of();
    }

    private boolean endsInRounds(int length, int rounds) {
        int size = beats.size();
        boolean sleeps = beats.get(size - length).afterSleep();
        for (int index = size - 1; index >= size - (rounds - 1) * length; index--) {
            Beat beat = beats.get(index);
            if (!beat.repeats(beats.get(index - length)) || (beat.afterSleep() && !sleeps)) {
                return false;
            }
        }
        return beats.get(size - 1).echo().residue()
                == beats.get(size - 1 - length).echo().residue();
    }

    /** The first step of the round before these last steps, or of as much of it as is known. */
    Beat startOfRoundBefore(List<Beat> idle) {
        return beats.get(Math.max(0, beats.size() - idle.size() - (round.isEmpty() ? idle.size() : round.size())));
    }

    List<Beat> round() {
        return round;
    }

    private int rounds() {
        return round.isEmpty() ? 0 : stepsInLoop / round.size();
    }

    /** How often a round of so many steps has gone by since some time. */
    record Count(int steps, int rounds, long since) {
        String words(long now) {
            return (steps == 1 ? "that step, " : "those " + steps + " steps, ") + rounds + " times"
                    + (now == since ? "" : " in " + Remark.words(now - since));
        }
    }

    Count count() {
        return new Count(round.size(), rounds(), since);
    }

    /** Takes the loop to have stopped counting by now. */
    void stopCounting() {
        counted = Math.min(counted, rounds());
    }

    boolean isOversleeping() {
        return !round.isEmpty() && rounds() >= counted;
    }

    /** How much longer than it asks for the loop sleeps before its next round. */
    long oversleep() {
        return isOversleeping()
                ? TimeUnit.MILLISECONDS.toNanos(1) << Math.min(rounds() - counted, OVERSLEEPING_ROUNDS)
                : 0;
    }

    boolean isHopeless() {
        return isOversleeping() && rounds() >= counted + OVERSLEEPING_ROUNDS;
    }

    /** Is the same for this loop in other schedules, if the actor came to it by the same kinds of step. */
    long key() {
        long key = shapesSeen.stream().mapToLong(Long::longValue).sum();
        for (Beat beat : round) {
            key = Footprint.key(Footprint.key(key, beat.shape()), beat.outcome());
        }
        return key;
    }
}
