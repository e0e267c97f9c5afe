package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.run.KnownLoops;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Runs one schedule after another, each in a fresh root with a fixture of its own. */
final class Runner implements AutoCloseable {
    /** However short the budget, the first schedule gets this long. */
    private static final Duration LEAST_FOR_THE_FIRST = Duration.ofSeconds(5);

    final FirstUses firstUses = new FirstUses();
    final KnownLoops loops = new KnownLoops();

    private final SerialOracle oracle = new SerialOracle(this::serially);
    private final Plan plan;
    private final Consumer<RecordedTrace> listener;
    private final RunDirectories directories = RunDirectories.create();
    private final VirtualClock.Origin origin;

    private final long start = System.nanoTime();
    private volatile Duration allowed;
    private volatile boolean mayStartAgain;
    private boolean isFirst = true;

    /** Where a schedule runs, and what it shares with others. */
    record Seat(RunDirectories directories, KnownLoops loops, BooleanSupplier calledOff) {}

    private enum Twist {
        NONE,
        BOUNDLESS_STALLS,
        OTHER_TIMES,
        SOURCES,
        JVMS_END
    }

    Runner(Plan plan) {
        this(plan, trace -> {});
    }

    /** The listener hears of each schedule that is judged. */
    Runner(Plan plan, Consumer<RecordedTrace> listener) {
        this.plan = plan;
        this.listener = listener;
        origin = plan.preparation().keepsVirtualTime()
                ? new VirtualClock.Origin.Fixed(Instant.now())
                : VirtualClock.Origin.PRESENT;
        Duration time = plan.budget().time();
        allowed = time != null && plan.budget().endsSchedules() ? time : Deadline.NONE.length();
    }

    boolean isOutOfTime() {
        return System.nanoTime() - start > allowed.toNanos();
    }

    /** Lets schedules run for at least so long from now. */
    void allow(Duration more) {
        allowed = Collections.max(List.of(allowed, more.plusNanos(System.nanoTime() - start)));
    }

    /** When the search began, by {@link System#nanoTime}. */
    long start() {
        return start;
    }

    /** Says whether a schedule may end in {@link StartAgain}. */
    void allowStartingAgain(boolean allowed) {
        mayStartAgain = allowed;
    }

    /** Runs a schedule whose trace names the line of each step. */
    Attempt runWithSources(Strategy strategy, Lens lens) {
        return run(strategy, lens, Twist.SOURCES);
    }

    Attempt run(Strategy strategy, Lens lens) {
        return run(strategy, lens, Twist.NONE);
    }

    /** Runs a schedule in which each warm JVM ends with its actor. */
    Attempt runEndingJvms(Strategy strategy, Lens lens) {
        return run(strategy, lens, Twist.JVMS_END);
    }

    /** Runs a schedule in which each stall is as long as one can be. */
    Attempt probe(Strategy strategy, Lens lens) {
        return run(strategy, lens, Twist.BOUNDLESS_STALLS);
    }

    /** Runs a schedule with other times, and nothing else changed. */
    Attempt runOffBeat(Strategy strategy, Lens lens) {
        return run(strategy, lens, Twist.OTHER_TIMES);
    }

    private Attempt run(Strategy strategy, Lens lens, Twist twist) {
        var explained = new AtomicReference<UnaryOperator<Trouble>>();
        Attempt attempt = inFreshRoot(lens, twist, schedule -> {
            explained.set(schedule::explained);
            return schedule.race(strategy, firstUses::wantsToHurry);
        });
        return judged(attempt, requireNonNull(explained.get()));
    }

    /** Runs a schedule beside the others, on any thread. It is not yet {@link #judged}. */
    Attempt runAside(Seat seat, Strategy strategy, Lens lens) {
        return run(seat, allowed, lens, Twist.NONE, schedule -> schedule.race(strategy, steps -> false));
    }

    Attempt judged(Attempt attempt, UnaryOperator<Trouble> explained) {
        firstUses.add(attempt.trace().steps());
        listener.accept(attempt.trace());
        Observation seen = attempt.end() == null ? null : attempt.end().observation();
        return seen == null ? attempt : oracle.judge(attempt, seen, plan.actorNames(), explained);
    }

    RunDirectories directories() {
        return directories;
    }

    private Attempt serially(List<String> order, Strategy strategy, Lens lens, boolean offBeat) {
        return inFreshRoot(
                lens, offBeat ? Twist.OTHER_TIMES : Twist.NONE, schedule -> schedule.serially(order, strategy));
    }

    private Attempt inFreshRoot(Lens lens, Twist twist, Function<OneSchedule, Attempt> work) {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("The exploration of " + plan.name() + " was interrupted");
        }
        Duration time = isFirst ? Collections.max(List.of(allowed, LEAST_FOR_THE_FIRST)) : allowed;
        isFirst = false;
        return run(new Seat(directories, loops, () -> false), time, lens, twist, work);
    }

    private Attempt run(Seat seat, Duration time, Lens lens, Twist twist, Function<OneSchedule, Attempt> work) {
        var deadline = new Deadline(start, time, seat.calledOff());
        try (World world = World.around(emptyRoot(seat.directories()), origin, deadline);
                Run run = new Run(
                        seat.directories(),
                        plan.options(),
                        new Footprints.Detail(plan.states(), lens.watched()),
                        world)) {
            run.speak(lens.dialect());
            run.offerStalls(lens.stalls());
            if (twist == Twist.BOUNDLESS_STALLS) {
                run.stallWithoutBound();
            } else if (twist == Twist.OTHER_TIMES) {
                world.clock().runOff();
            } else if (twist == Twist.SOURCES) {
                run.nameSources();
            } else if (twist == Twist.JVMS_END) {
                run.endJvms();
            }
            if (mayStartAgain) {
                run.allowStartingAgain();
            }
            run.rememberLoopsIn(seat.loops());
            var schedule = new OneSchedule(
                    plan, start, run, world, lens, !seat.directories().equals(directories));
            return plan.preparation().during(() -> work.apply(schedule));
        }
    }

    private Path emptyRoot(RunDirectories those) {
        try {
            those.empty();
            return those.root();
        } catch (IOException e) {
            throw new IllegalStateException("The set-up of " + plan.name() + " failed: " + e, e);
        }
    }

    @Override
    public void close() {
        directories.close();
    }
}
