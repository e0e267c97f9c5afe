package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Trouble;

/**
 * A step as a strategy sees it.
 *
 * @param signature is the same whenever the same steps are replayed
 * @param enabledAfter the actors that can move next. A step can block its own actor and wake others, but never block
 *     another, which the reductions rely on.
 */
public record Event(int actor, Step step, long signature, Footprint footprint, int enabledAfter) {
    /** Throws unless this is the step that an earlier run took at the same place. */
    public void checkRepeats(Event earlier) {
        if (signature != earlier.signature || enabledAfter != earlier.enabledAfter) {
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
