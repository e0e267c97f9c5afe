package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Remark;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps retry loops from being branches. Once an actor has repeated a round, it waits while others can move. When none
 * can, or when it is told to, the loop runs on within one event until it behaves otherwise.
 */
final class Looping {
    private final Run run;
    private final Pace pace;
    private final Stepping stepping;
    private final VirtualClock clock;
    private final Deadline deadline;

    /** The loops that would not end, and how many steps outside loops had been taken by then. */
    private final Map<Strand, Integer> stuck = new HashMap<>();

    private Map<Long, Boolean> givesUp = new HashMap<>();
    private @Nullable Strand justFolded;
    private int progress;

    /**
     * What became of a loop.
     *
     * @param last the last step that was taken, if any was
     * @param idleSince see {@link Event.Timing}
     */
    record Course(Stepping.@Nullable Taken last, int idleSince) {
        static final Course NONE = new Course(null, Event.Timing.BUSY);
    }

    Looping(Run run, Pace pace, Stepping stepping, World world) {
        this.run = run;
        this.pace = pace;
        this.stepping = stepping;
        clock = world.clock();
        deadline = world.deadline();
    }

    /** Shares, with the other runs of a search, which loops give up within a stall. Finding that out is slow. */
    void remember(Map<Long, Boolean> known) {
        givesUp = known;
    }

    /** The strand whose loop is worth running on now, while the others are held up. */
    Optional<Strand> worthRetrying() {
        return Optional.ofNullable(justFolded).filter(strand -> givesUp.getOrDefault(keyOf(strand), true));
    }

    private long keyOf(Strand strand) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(
                pace.latestFor(strand) - clock.now() + TimeUnit.MILLISECONDS.toNanos(500));
        return Footprint.key(Footprint.key(strand.member.retries.key(), strand.member.index), seconds);
    }

    /** @param turnBegan the first event since which no other actor has moved */
    Course afterStep(Member member, Stepping.Taken taken, int turnBegan, Footprint.Builder footprint) {
        justFolded = null;
        progress += taken.continuesLoop() ? 0 : 1;
        if (!run.dialect.isPaced() || !member.process.keepsVirtualTime()) {
            return Course.NONE;
        }
        for (Strand strand : member.successors) {
            List<Retries.Beat> repeated = strand.blocked
                    ? List.of()
                    : List.copyOf(member.retries.repeatedBefore(shapeOf(strand), strand.next.afterSleep()));
            if (!repeated.isEmpty()) {
                return fold(strand, repeated, turnBegan, footprint);
            }
            List<Retries.Beat> refused =
                    strand.next.afterSleep() ? member.retries.refusedAgainBefore(shapeOf(strand)) : List.of();
            if (!refused.isEmpty()) {
                return waitAfter(strand, refused, turnBegan);
            }
        }
        return Course.NONE;
    }

    private long shapeOf(Strand strand) {
        return run.footprints().shapeWithin(strand.member.index, strand.next.operation());
    }

    private Course fold(Strand strand, List<Retries.Beat> repeated, int turnBegan, Footprint.Builder footprint) {
        run.journal.needs(run.dialect);
        remark(strand.member, repeated.get(0).when().step());
        if (othersThan(strand).isEmpty()) {
            return new Course(runOn(strand, false, footprint), Event.Timing.BUSY);
        }
        Course course = waitAfter(strand, repeated, turnBegan);
        justFolded = strand.waiting ? strand : null;
        return course;
    }

    private List<Strand> othersThan(Strand strand) {
        run.numberStrands();
        return pace.enabled().stream().filter(other -> !other.equals(strand)).toList();
    }

    /** The search makes up for the wait by trying the others before the idle steps, so they must have been there. */
    private Course waitAfter(Strand strand, List<Retries.Beat> idle, int turnBegan) {
        List<Strand> others = othersThan(strand);
        Retries.Beat first = idle.stream()
                .filter(beat -> beat.when().event() >= turnBegan)
                .findFirst()
                .orElseThrow();
        if (others.isEmpty()
                || !others.stream().allMatch(other -> first.enabledBefore().get(other.task))) {
            return Course.NONE;
        }
        run.journal.needs(run.dialect);
        strand.waiting = true;
        return new Course(null, first.when().event());
    }

    Course retry(Strand strand, Footprint.Builder footprint) {
        long key = keyOf(strand);
        Member member = strand.member;
        strand.waiting = false;
        justFolded = null;
        footprint.write(Pace.ELAPSED);
        Stepping.Taken last = runOn(strand, true, footprint);
        Strand next = last == null || last.continuesLoop() ? nextInLoop(member) : null;
        // A loop that stops in the middle of a round has been cut short by the stall too.
        givesUp.putIfAbsent(key, next == null);
        if (next != null) {
            next.waiting = true;
        }
        return new Course(last, next == null ? Event.Timing.BUSY : run.events);
    }

    /** Returns the last step, which is in the trace only if it has left the loop. */
    private Stepping.@Nullable Taken runOn(Strand first, boolean holdsOthersUp, Footprint.Builder footprint) {
        Member member = first.member;
        Retries retries = member.retries;
        retries.round().forEach(beat -> footprint.add(beat.footprint()));
        Stepping.Taken last = null;
        for (Strand strand = first; strand != null; strand = nextInLoop(member)) {
            deadline.check();
            long horizon = pace.horizonFor(strand, holdsOthersUp);
            if (!mayGoOn(strand, horizon, holdsOthersUp)) {
                break;
            }
            long wakes = strand.next.notBefore() + (retries.isAtStartOfRound() ? retries.oversleep() : 0);
            pace.advanceTo(Math.min(wakes, horizon), strand);
            last = stepping.take(strand, Move.STEP, horizon, new BitSet());
            if (!last.continuesLoop()) {
                footprint.add(last.effect().footprint());
                run.journal.step(strand, last.operation(), last.result().text(), last.effect());
                progress++;
                return last;
            }
            remark(member, run.journal.steps());
        }
        return last;
    }

    private boolean mayGoOn(Strand strand, long horizon, boolean holdsOthersUp) {
        Retries retries = strand.member.retries;
        if (strand.next.notBefore() > horizon) {
            return false;
        }
        if (!retries.isAtStartOfRound()) {
            return true;
        }
        if (retries.isOversleeping()) {
            run.modelled.add(Modelled.LONG_LOOPS);
        }
        if (retries.isHopeless()) {
            strand.waiting = true;
            stuck.put(strand, progress);
            return false;
        }
        return holdsOthersUp
                ? !retries.isOversleeping() || clock.now() < horizon
                : pace.firstWake(strand) > clock.now();
    }

    private @Nullable Strand nextInLoop(Member member) {
        return member.retries.round().isEmpty()
                ? null
                : member.successors.stream()
                        .filter(strand -> !strand.blocked
                                && shapeOf(strand) == member.retries.expected().shape())
                        .findFirst()
                        .orElse(null);
    }

    private void remark(Member member, int kept) {
        Retries retries = member.retries;
        int length = retries.round().size();
        long time = clock.now() - retries.since();
        run.journal.fold(
                member.name,
                kept,
                (length == 1 ? "that step, " : "those " + length + " steps, ") + retries.rounds() + " times"
                        + (time == 0 ? "" : " in " + Remark.words(time)));
    }

    /** When nobody can move, the loop whose next round is first goes on. */
    void resumeIfNobodyMoves() {
        if (pace.enabled().isEmpty()) {
            justFolded = null;
            pace.waiting().stream()
                    .filter(strand -> stuck.getOrDefault(strand, -1) != progress)
                    .min(Comparator.comparingLong((Strand strand) -> strand.next.notBefore())
                            .thenComparingInt(strand -> strand.task))
                    .ifPresent(strand -> strand.waiting = false);
        }
    }
}
