package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Footprint;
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

    private KnownLoops known = new KnownLoops();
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

    void remember(KnownLoops shared) {
        known = shared;
    }

    /** The strand whose loop is worth running on now, while the others are held up. */
    Optional<Strand> worthRetrying() {
        return Optional.ofNullable(justFolded).filter(strand -> known.mayGiveUp(keyOf(strand)));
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
        if (!run.dialect.foldsLoops() || !member.process.keepsVirtualTime()) {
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
        run.journal.fold(
                strand.member.name,
                repeated.get(0).when().step(),
                strand.member.retries.count().words(clock.now()));
        if (othersThan(strand).isEmpty()) {
            strand.waiting = true;
            List<Strand> all = pace.waiting();
            // One that has yet to repeat a round exactly gets its turn first.
            return all.stream().allMatch(each -> each.member.retries.isAtStartOfRound())
                    ? new Course(runOn(all, false, footprint), Event.Timing.BUSY)
                    : Course.NONE;
        }
        Course course = waitAfter(strand, repeated, turnBegan);
        justFolded = strand.waiting ? strand : null;
        return course;
    }

    private List<Strand> othersThan(Strand strand) {
        run.numberStrands();
        return pace.enabled().stream().filter(other -> !other.equals(strand)).toList();
    }

    /**
     * The search makes up for the wait by trying the others before the idle steps, and within the round before those. So
     * they must have been able to move there.
     */
    private Course waitAfter(Strand strand, List<Retries.Beat> idle, int turnBegan) {
        List<Strand> others = othersThan(strand);
        Retries.Beat first = idle.stream()
                .filter(beat -> beat.when().event() >= turnBegan)
                .findFirst()
                .orElseThrow();
        BitSet wereThere = (BitSet) first.enabledBefore().clone();
        wereThere.and(strand.member.retries.startOfRoundBefore(idle).enabledBefore());
        if (others.isEmpty() || !others.stream().allMatch(other -> wereThere.get(other.task))) {
            return Course.NONE;
        }
        run.journal.needs(run.dialect);
        strand.waiting = true;
        return new Course(null, first.when().event());
    }

    Course retry(Strand strand, Footprint.Builder footprint) {
        long key = keyOf(strand);
        Member member = strand.member;
        justFolded = null;
        footprint.write(Pace.ELAPSED);
        Stepping.Taken last = runOn(List.of(strand), true, footprint);
        Strand next = Lap.nextOf(run, member);
        known.learn(key, next == null);
        if (next != null) {
            next.waiting = true;
        }
        return new Course(last, next == null ? Event.Timing.BUSY : run.events);
    }

    private Stepping.@Nullable Taken runOn(List<Strand> strands, boolean holdsOthersUp, Footprint.Builder footprint) {
        List<Lap> laps =
                strands.stream().map(strand -> new Lap(run, strand, known)).toList();
        strands.forEach(strand -> strand.member.retries.round().forEach(beat -> footprint.add(beat.footprint())));
        int before = progress;
        Stepping.Taken last = null;
        Lap lap = firstOf(laps);
        while (lap != null) {
            deadline.check();
            long horizon = holdsOthersUp ? pace.latestFor(lap.strand()) : pace.firstWake(null);
            if (!lap.mayGoOn(horizon, holdsOthersUp)) {
                break;
            }
            last = lap.step(pace, stepping, horizon);
            if (!lap.isInLoop()) {
                break;
            }
            lap = lap.isAtStartOfRound() ? firstOf(laps) : lap;
        }
        laps.forEach(Lap::finish);
        if (lap != null && last != null && !last.continuesLoop()) {
            footprint.add(last.effect().footprint());
            run.journal.step(lap.strand(), last.operation(), last.result().text(), last.effect());
            progress++;
        }
        laps.stream().filter(Lap::isHopeless).forEach(hopeless -> stuck.put(hopeless.strand(), before));
        return last;
    }

    private static @Nullable Lap firstOf(List<Lap> laps) {
        return laps.stream().filter(lap -> !lap.isHopeless()).min(Lap.IN_TURN).orElse(null);
    }

    /** When nobody can move, the loop whose next round is first goes on. */
    void resumeIfNobodyMoves() {
        if (pace.enabled().isEmpty()) {
            justFolded = null;
            pace.waiting().stream()
                    .filter(strand -> stuck.getOrDefault(strand, -1) != progress)
                    .min(Comparator.comparing((Strand strand) -> strand.member.retries.isAtStartOfRound())
                            .thenComparingLong(strand -> strand.next.notBefore())
                            .thenComparingInt(strand -> strand.task))
                    .ifPresent(strand -> strand.waiting = false);
        }
    }
}
