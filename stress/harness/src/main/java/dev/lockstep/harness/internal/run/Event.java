package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.BitSet;

/**
 * A step as a strategy sees it.
 *
 * @param signature is the same whenever the same steps are replayed
 * @param trait is the same in every schedule that is equivalent to this one
 * @param enabledAfter the tasks that can move next. A step can block its own task and wake others, but never block
 *     another, which the reductions rely on.
 */
public record Event(Choice choice, Step step, long signature, long trait, Footprint footprint, BitSet enabledAfter) {
    public int task() {
        return choice.task();
    }

    /** Throws unless this is the step that an earlier run took at the same place. */
    public void checkRepeats(Event earlier) {
        if (signature != earlier.signature || !enabledAfter.equals(earlier.enabledAfter)) {
            String change = signature == earlier.signature
                    ? "ended or blocked in one run only, after " + step.text()
                    : "did " + step.text() + " (" + step.result() + "), where it first did " + earlier.step.text()
                            + " (" + earlier.step.result() + ")";
            throw new Trouble(
                    Finding.Kind.NONDETERMINISM,
                    "Nondeterministic: at step " + step.number() + " of the same schedule, " + step.actor() + " "
                            + change + ". The search proves nothing until its steps depend on the files alone.");
        }
    }
}
