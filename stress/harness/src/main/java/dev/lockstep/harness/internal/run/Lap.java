package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.trace.Move;
import java.util.BitSet;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One retry loop while it runs on. Its strand counts as waiting meanwhile, so that it is not held up by itself. */
final class Lap {
    /** By when their next rounds begin. Loops with no sleep take turns. */
    static final Comparator<Lap> IN_TURN =
            Comparator.comparingLong(Lap::wakesAt).thenComparingInt(lap -> lap.count.rounds());

    private final Run run;
    private final Retries retries;
    private final KnownLoops known;
    private final long key;
    private Strand strand;
    private Retries.Count count;
    private boolean inLoop = true;

    Lap(Run run, Strand strand, KnownLoops known) {
        this.run = run;
        this.strand = strand;
        this.known = known;
        retries = strand.member.retries;
        count = retries.count();
        key = Footprint.key(retries.key(), strand.member.index);
        if (!known.mayGiveUp(key)) {
            retries.stopCounting();
        }
    }

    /** The strand that is at the step which the actor's loop has in store, if any is. */
    static @Nullable Strand nextOf(Run run, Member member) {
        return member.retries.round().isEmpty()
                ? null
                : member.successors.stream()
                        .filter(strand -> !strand.blocked
                                && run.footprints().shapeWithin(member.index, strand.next.operation())
                                        == member.retries.expected().shape())
                        .findFirst()
                        .orElse(null);
    }

    Strand strand() {
        return strand;
    }

    boolean isInLoop() {
        return inLoop;
    }

    boolean isAtStartOfRound() {
        return retries.isAtStartOfRound();
    }

    boolean isHopeless() {
        return inLoop && retries.isHopeless();
    }

    private long wakesAt() {
        return strand.next.notBefore() + (isAtStartOfRound() ? retries.oversleep() : 0);
    }

    /** At the horizon another can move, so only a loop that holds the others up, and still counts, goes on. */
    boolean mayGoOn(long horizon, boolean holdsOthersUp) {
        long begins = Math.max(run.world.clock().now(), strand.next.notBefore());
        return begins < horizon || (begins == horizon && holdsOthersUp && !retries.isOversleeping());
    }

    Stepping.Taken step(Pace pace, Stepping stepping, long horizon) {
        if (retries.isOversleeping()) {
            run.modelled.add(Modelled.LONG_LOOPS);
            known.neverGivesUp(key);
        }
        pace.advanceTo(Math.min(wakesAt(), horizon), strand);
        strand.waiting = false;
        Stepping.Taken taken = stepping.take(strand, Move.STEP, horizon, new BitSet());
        Strand next = nextOf(run, strand.member);
        count = taken.continuesLoop() ? retries.count() : count;
        inLoop = next != null;
        if (next != null) {
            strand = next;
            strand.waiting = true;
        }
        return taken;
    }

    /** Puts the count into the trace, and lets the strand take plain steps again unless it never gets anywhere. */
    void finish() {
        strand.waiting = isHopeless();
        run.journal.fold(
                strand.member.name,
                run.journal.steps(),
                count.words(run.world.clock().now()));
    }
}
