package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.BitSet;

/**
 * A step as a strategy sees it.
 *
 * @param signature is the same whenever the same steps are replayed
 * @param trait is the same in every schedule that is equivalent to this one
 * @param enabledAfter the tasks that can move next. A step can block its own task and wake others. It cuts another
 *     off only by ending its process, or by using up the time for which others may be held up.
 * @param said is recorded only for a power cut
 */
public record Event(
        Choice choice,
        Step step,
        long signature,
        long trait,
        Footprint footprint,
        BitSet enabledAfter,
        Timing timing,
        Said said) {
    /**
     * How a step stands to time.
     *
     * @param task its task's name in a schedule
     * @param actor the index of its actor
     * @param subject is watched if a stall just before such a step matters
     * @param timely whether its actor then read a clock or had a timer running
     * @param afterSleep whether its actor slept on its way to it
     * @param preempts whether the task that moved before could have gone on
     * @param idleSince if the task has only marked time since some step, that step's index; else {@link #BUSY}
     */
    public record Timing(
            String task, int actor, long subject, boolean timely, boolean afterSleep, boolean preempts, int idleSince) {
        public static final int BUSY = -1;
    }

    public Schedule.Turn turn() {
        return new Schedule.Turn(timing.task(), 1, choice.move());
    }

    public int task() {
        return choice.task();
    }

    /** Throws unless this is the step that an earlier run took at the same place. */
    public void checkRepeats(Event earlier) {
        if (signature != earlier.signature || !enabledAfter.equals(earlier.enabledAfter)) {
            String change = differenceFrom(earlier);
            throw new Trouble(
                    Finding.Kind.NONDETERMINISM,
                    "Nondeterministic: at step " + step.number() + " of the same schedule, " + step.actor() + " "
                            + change + ". The search proves nothing until its steps depend on the files alone.");
        }
    }

    private String differenceFrom(Event earlier) {
        if ((!step.text().equals(earlier.step.text()) && signature != earlier.signature)
                || !step.result().equals(earlier.step.result())) {
            return "did " + step.text() + " (" + step.result() + "), where it first did " + earlier.step.text() + " ("
                    + earlier.step.result() + ")";
        }
        if (signature != earlier.signature) {
            return "did " + step.text()
                    + " both times, but that name was new in one run and known in the other. The set-up, or an earlier step, must have used it in one run only";
        }
        return "did " + step.text() + ", after which "
                + (enabledAfter.get(task()) == earlier.enabledAfter.get(task())
                        ? enabledAfter.cardinality() + " strands could move, and the first time "
                                + earlier.enabledAfter.cardinality()
                        : enabledAfter.get(task())
                                ? "it could go on, where it had first ended or blocked"
                                : "it had ended or blocked, where it first went on");
    }
}
