package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says who may move when. Time passes for a sleeper only as far as the others may be held up. */
final class Pace {
    /** What a step reads if it goes by the time, and what a stall changes. It is watched once that matters. */
    static final long ELAPSED = Footprint.key(0, "elapsed");

    private static final long HALF_A_MILLISECOND = 500_000;

    private static final Comparator<Strand> BY_WAKING =
            Comparator.comparingLong(Pace::wakesAt).thenComparingInt(strand -> strand.task);

    private final Predicate<Strand> isTooLate = this::isTooLate;
    private final List<Member> members;
    private final VirtualClock clock;
    private final Supplier<Dialect> dialect;

    Pace(List<Member> members, VirtualClock clock, Supplier<Dialect> dialect) {
        this.members = members;
        this.clock = clock;
        this.dialect = dialect;
    }

    /** What is asked at every step uses loops, which cost much less than streams do after a switch of processes. */
    private List<Strand> live() {
        List<Strand> live = new ArrayList<>();
        for (Member member : members) {
            live.addAll(member.live);
        }
        return live;
    }

    private long stall() {
        return dialect.get().stall().toNanos();
    }

    /** The strands that can take a step: first those that are awake, then the sleepers, by when they wake. */
    List<Strand> enabled() {
        List<Strand> enabled = live();
        enabled.removeIf(strand -> !strand.isReady());
        if (dialect.get().isPaced()) {
            enabled.removeIf(isTooLate);
            enabled.sort(BY_WAKING);
        }
        return enabled;
    }

    private static long wakesAt(Strand strand) {
        Pending next = strand.next;
        return next.afterSleep() ? (next.notBefore() + HALF_A_MILLISECOND) / (2 * HALF_A_MILLISECOND) : -1;
    }

    private boolean isTooLate(Strand strand) {
        return strand.next.notBefore() > clock.now() && strand.next.notBefore() > latestFor(strand);
    }

    /** Whether a sleeper cannot wake only because an earlier one has used up some of the stall. */
    boolean isRationed() {
        return dialect.get().isPaced()
                && members.stream().anyMatch(member -> member.heldUp > 0)
                && live().stream()
                        .anyMatch(strand -> strand.isReady()
                                && isTooLate(strand)
                                && strand.next.notBefore() <= clock.now() + stall());
    }

    /** The time up to which all others can be held up for this strand's sake, or for a stall if it is null. */
    long latestFor(@Nullable Strand mover) {
        long latest = Long.MAX_VALUE;
        for (Strand other : live()) {
            if (!other.equals(mover) && !other.blocked) {
                latest = Math.min(latest, heldUpUntil(other));
            }
        }
        return latest;
    }

    private long heldUpUntil(Strand other) {
        if (other.waiting) {
            return other.member.retries.isOversleeping() ? Long.MAX_VALUE : other.next.notBefore() + stall();
        }
        return Math.max(clock.now(), other.next.notBefore()) + stall() - other.member.heldUp;
    }

    /** How far a strand's timers or its loop may run. Unless it holds the others up, that is until one of them wakes. */
    long horizonFor(Strand mover, boolean holdsOthersUp) {
        if (!dialect.get().isPaced()) {
            return Long.MAX_VALUE;
        }
        long latest = latestFor(mover);
        return holdsOthersUp ? latest : Math.min(latest, firstWake(mover));
    }

    /** When the first strand that is ready, besides this one, can move. */
    long firstWake(@Nullable Strand besides) {
        long first = Long.MAX_VALUE;
        for (Strand other : live()) {
            if (!other.equals(besides) && other.isReady()) {
                first = Math.min(first, other.next.notBefore());
            }
        }
        return first;
    }

    List<Strand> waiting() {
        List<Strand> waiting = live();
        waiting.removeIf(strand -> !strand.waiting);
        return waiting;
    }

    /** Returns how much time has passed. Each actor that could have moved meanwhile was held up. */
    long advanceTo(long time, @Nullable Strand mover) {
        long passed = Math.max(0, time - clock.now());
        for (Member member : passed == 0 ? List.<Member>of() : members) {
            member.heldUp += member.live.stream()
                    .filter(strand -> !strand.equals(mover) && strand.isReady())
                    .mapToLong(strand -> Math.max(0, time - Math.max(clock.now(), strand.next.notBefore())))
                    .max()
                    .orElse(0);
        }
        clock.advanceTo(time);
        return passed;
    }
}
