package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.run.Aftermath;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one schedule after another, each in a fresh root with a fixture of its own, and checks the invariants. */
final class Runner implements AutoCloseable {
    private final Plan plan;
    private final RunDirectories directories = RunDirectories.create();

    Runner(Plan plan) {
        this.plan = plan;
    }

    Attempt run(Strategy strategy, Lens lens) {
        Plan.Checks checks = prepareRoot();
        try (Run run = new Run(directories, plan.options(), new Footprints.Detail(plan.states(), lens.watched()))) {
            run.speak(lens.dialect());
            return new OneSchedule(run, checks, lens).attempt(strategy);
        }
    }

    private Plan.Checks prepareRoot() {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("The exploration of " + plan.name() + " was interrupted");
        }
        try {
            directories.empty();
            return plan.preparation().prepare(directories.root(), directories.out());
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
        private final Plan.Checks checks;
        private final Lens lens;
        private final Aftermath aftermath;
        private final List<Event> events = new ArrayList<>();
        private final long start = System.nanoTime();

        OneSchedule(Run run, Plan.Checks checks, Lens lens) {
            this.run = run;
            this.checks = checks;
            this.lens = lens;
            aftermath = new Aftermath(run);
        }

        Attempt attempt(Strategy strategy) {
            Trouble trouble = null;
            Attempt.End end = null;
            try {
                end = play(strategy) && aftermath.checkNoDeadlock() ? finish() : null;
            } catch (Trouble e) {
                trouble = e;
            }
            return new Attempt(
                    lens, run.trace(), events, aftermath.endings(), run.gaps(), run.killModelled(), trouble, end);
        }

        /** Returns false if the schedule had to be given up. */
        private boolean play(Strategy strategy) {
            plan.actors().forEach(run::start);
            IntStream.range(0, plan.actors().size()).forEach(run::awaitFirstStep);
            Duration longest = plan.budget().longestSchedule();
            for (Offer offer = run.offer(lens.menu()); !offer.isEmpty(); offer = run.offer(lens.menu())) {
                checkLength(events.size());
                Event event = run.take(strategy.choose(offer));
                events.add(event);
                strategy.took(event);
                Check.all(checks.eachStep(), run.state());
                if (longest != null && System.nanoTime() - start > longest.toNanos()) {
                    Step step = event.step();
                    run.gap(new Gap(
                            Gap.Kind.LONG_SCHEDULE, step.actor(), "step " + step.number() + ", " + step.text()));
                    return false;
                }
            }
            return true;
        }

        private Attempt.@Nullable End finish() {
            aftermath.audit();
            Aspects aspects = aftermath.aspects(events);
            run.letTimePass();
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
                    aspects,
                    aftermath.seenByActors(),
                    seen,
                    aftermath.marks().sortingHidAnOrder(),
                    !checks.eachStep().isEmpty());
        }

        private void look(List<Check> lookers, Set<Mark> seen) {
            lookers.forEach(check ->
                    seen.addAll(aftermath.marks().seenWith(check.sight().get())));
        }

        private boolean recover(Plan.Recovery recovery) {
            run.beginRecovery();
            int task = run.start(recovery.name(), recovery.driver());
            run.awaitFirstStep(task);
            while (!run.hasEnded(task) && !run.isBlocked(task)) {
                checkLength(run.stepsTaken(task));
                run.take(Choice.step(task));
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
                                + " steps. A retry loop needs a bound, because the actor that it waits for may never be chosen.");
            }
        }
    }
}
