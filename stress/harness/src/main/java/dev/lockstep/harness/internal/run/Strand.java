package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Footprints;
import org.jspecify.annotations.Nullable;

/** What a run knows of one line of an actor's steps. To a strategy it is a task. */
final class Strand {
    final Member member;
    final String name;

    /** Is -1 until the strand has been on offer. */
    int task = -1;

    int stepsTaken;

    /** The step before which it stopped last, as it was then. */
    Pending next;

    /** The footprint of its last step, if that was refused a lock and must wait. */
    @Nullable
    Footprint refused;

    /** The line that took its last step, if that is known. */
    String source = "";

    Glimpse glimpse = Glimpse.NONE;

    /** Of its last step. */
    @Nullable
    Guard guard;

    /** Whether no step since has released that lock. */
    boolean blocked;

    /** Stands for another strand's step that led to its next one, or is 0. */
    long cause;

    /** Whether it is in a retry loop, and takes no plain step while another can. */
    boolean waiting;

    private @Nullable Pending shaped;
    private long shape;

    Strand(Member member, Pending first) {
        this.member = member;
        name = first.strand();
        next = first;
    }

    /** Hashes what its next step is about to do. */
    long shape(Footprints footprints) {
        if (!next.equals(shaped)) {
            shaped = next;
            shape = footprints.shape(next.operation());
        }
        return shape;
    }

    /** As a schedule has it. */
    String fullName() {
        return name.isEmpty() ? member.name : member.name + "/" + name;
    }

    long key() {
        return member.part("strand " + name);
    }

    boolean isReady() {
        return !blocked && !waiting;
    }
}
