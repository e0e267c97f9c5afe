package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.run.Aftermath;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.PowerCut;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one schedule after another, each in a fresh root with a fixture of its own, and checks the invariants. */
final class Runner implements AutoCloseable {
    /** However short the budget, the first schedule gets this long. */
    private static final Duration LEAST_FOR_THE_FIRST = Duration.ofSeconds(5);

    final FirstUses firstUses = new FirstUses();

    private final Plan plan;
    private final RunDirectories directories = RunDirectories.create();
    private final VirtualClock.Origin origin;
    private final Map<Long, Boolean> loopGivesUp = new HashMap<>();
    private final long start = System.nanoTime();
    private Duration allowed;
    private boolean isFirst = true;
    private boolean mayStartAgain;

    private enum Twist {
        NONE,
        BOUNDLESS_STALLS,
        OTHER_TIMES,
        SOURCES,
        JVMS_END
    }

    Runner(Plan plan) {
        this.plan = plan;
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
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("The exploration of " + plan.name() + " was interrupted");
        }
        var deadline = new Deadline(start, isFirst ? Collections.max(List.of(allowed, LEAST_FOR_THE_FIRST)) : allowed);
        isFirst = false;
        try (World world = World.around(emptyRoot(), origin, deadline);
                Run run = new Run(
                        directories, plan.options(), new Footprints.Detail(plan.states(), lens.watched()), world)) {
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
            run.rememberLoopsIn(loopGivesUp);
            Attempt attempt = new OneSchedule(run, world, lens).attempt(strategy);
            firstUses.add(attempt);
            return attempt;
        }
    }

    private Path emptyRoot() {
        try {
            directories.empty();
            return directories.root();
        } catch (IOException e) {
            throw new IllegalStateException("The set-up of " + plan.name() + " failed: " + e, e);
        }
    }

    private Plan.Checks prepareRoot(World world) {
        try {
            return plan.preparation().prepare(directories.root(), directories.out(), world);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("The set-up of " + plan.name() + " failed: " + e, e);
        }
    }

    @Override
    public void close() {
        directories.close();
    }

    private final class OneSchedule {
        private final Run run;
        private final World world;
        private final Lens lens;
        private final Aftermath aftermath;
        private final List<Event> events = new ArrayList<>();
        private final long began = System.nanoTime();
        private String aboutTheCut = "";
        private Plan.Checks checks = new Plan.Checks(List.of(), List.of());

        OneSchedule(Run run, World world, Lens lens) {
            this.run = run;
            this.world = world;
            this.lens = lens;
            aftermath = new Aftermath(run);
        }

        Attempt attempt(Strategy strategy) {
            Trouble trouble = null;
            Attempt.End end = null;
            try {
                checks = prepareRoot(world);
                play(strategy);
                end = aftermath.checkNoDeadlock() ? finish() : null;
            } catch (Trouble e) {
                trouble = aboutTheCut.isEmpty() ? e : e.adding(aboutTheCut);
            } catch (Deadline.Passed e) {
                run.gap(outOfTime());
            }
            return new Attempt(
                    lens,
                    run.trace(),
                    events,
                    aftermath.endings(),
                    run.gaps(),
                    aftermath.killModelled(),
                    aftermath.pacing(),
                    trouble,
                    end);
        }

        /** Only a schedule that has taken half of the time is worth naming. Any other was just the last. */
        private Gap outOfTime() {
            if (events.isEmpty() || System.nanoTime() - began < began - start) {
                return Gap.of(Gap.Kind.TIME_BUDGET);
            }
            Step step = events.get(events.size() - 1).step();
            return new Gap(Gap.Kind.LONG_SCHEDULE, step.actor(), "step " + step.number() + ", " + step.text());
        }

        private void play(Strategy strategy) {
            plan.actors().forEach(run::start);
            IntStream.range(0, plan.actors().size()).forEach(run::awaitFirstStep);
            Offer offer = run.offer(lens.menu());
            for (; !offer.isEmpty() && strategy.cutAt(offer).isEmpty(); offer = run.offer(lens.menu())) {
                checkLength(events.size());
                if (firstUses.wantsToHurry(events.size())) {
                    world.clock().hurry();
                }
                Event event = run.take(strategy.choose(offer));
                events.add(event);
                strategy.took(event);
                Check.all(checks.eachStep(), run.state());
                world.deadline().check();
            }
            strategy.cutAt(offer).ifPresent(cut -> {
                aboutTheCut = new PowerCut(run).take(cut);
                Check.all(checks.eachStep(), run.state());
            });
        }

        private Attempt.@Nullable End finish() {
            aftermath.audit();
            Aspects aspects = aftermath.aspects(events);
            Ledger ledger = run.takeLedger().orElse(null);
            aftermath.letTimePass();
            Check.all(checks.atEnd(), run.state());
            Set<Mark> seen = new HashSet<>();
            look(checks.eachStep(), seen);
            look(checks.atEnd(), seen);
            Plan.Recovery recovery = plan.recovery();
            if (recovery != null && run.hadFault()) {
                if (!recover(recovery)) {
                    return null;
                }
                look(List.of(recovery.afterwards()), seen);
            }
            aftermath.checkExceptionsWereSeen();
            return new Attempt.End(
                    aspects, aftermath.seenByActors(), seen, !checks.eachStep().isEmpty(), ledger);
        }

        private void look(List<Check> lookers, Set<Mark> seen) {
            lookers.forEach(check ->
                    seen.addAll(aftermath.marks().seenWith(check.sight().get())));
        }

        private boolean recover(Plan.Recovery recovery) {
            run.beginRecovery();
            run.awaitFirstStep(run.start(recovery.name(), recovery.driver()));
            int steps = 0;
            for (Offer offer = run.offer(Menu.STEPS_ONLY); !offer.isEmpty(); offer = run.offer(Menu.STEPS_ONLY)) {
                checkLength(steps++);
                run.take(offer.choices().get(0));
                Check.all(checks.eachStep(), run.state());
            }
            if (!aftermath.checkNoDeadlock()) {
                return false;
            }
            Check.all(List.of(recovery.afterwards()), run.state());
            return true;
        }

        private void checkLength(int steps) {
            if (steps >= plan.budget().steps()) {
                throw new Trouble(
                        Finding.Kind.ENDLESS,
                        "Endless: the actors had not finished after " + steps
                                + " steps. A loop is folded only if it changes nothing, and under the native driver.");
            }
        }
    }
}
