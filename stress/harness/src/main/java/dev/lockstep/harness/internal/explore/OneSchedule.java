package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.run.Aftermath;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.PowerCut;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.Account;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays one schedule on a run, and checks the invariants. */
final class OneSchedule {
    private final Plan plan;
    private final long start;
    private final Run run;
    private final World world;
    private final Lens lens;
    private final boolean isAside;
    private final Aftermath aftermath;
    private final List<Event> events = new ArrayList<>();
    private final long began = System.nanoTime();
    private String aboutTheCut = "";
    private Plan.Checks checks = new Plan.Checks(List.of(), List.of());

    /** The start is that of the search, by {@link System#nanoTime}. */
    OneSchedule(Plan plan, long start, Run run, World world, Lens lens, boolean isAside) {
        this.isAside = isAside;
        this.plan = plan;
        this.start = start;
        this.run = run;
        this.world = world;
        this.lens = lens;
        aftermath = new Aftermath(run);
    }

    /** @param hurries says, after so many steps, whether the clock is to hurry from there on */
    Attempt race(Strategy strategy, IntPredicate hurries) {
        return attempt(() -> {
            plan.actors().forEach(run::start);
            run.keepAlive(plan.staying(), false);
            IntStream.range(0, plan.actors().size()).forEach(run::awaitFirstStep);
            play(strategy, hurries);
            return aftermath.checkNoDeadlock() ? finish() : null;
        });
    }

    /** Only observes, since the invariants are about all the actors together. */
    Attempt serially(List<String> order, Strategy strategy) {
        return attempt(() -> {
            checks = new Plan.Checks(List.of(), List.of(), checks.observer());
            for (String actor : order) {
                run.keepAlive(plan.staying(), order.indexOf(actor) < order.size() - 1);
                run.awaitFirstStep(run.start(actor, requireNonNull(plan.actors().get(actor))));
                play(strategy, steps -> false);
                if (!aftermath.checkNoDeadlock()) {
                    return null;
                }
            }
            return finish();
        });
    }

    /** Adds what a cut has lost, if there was one. */
    Trouble explained(Trouble trouble) {
        return aboutTheCut.isEmpty() ? trouble : trouble.adding(aboutTheCut);
    }

    private Attempt attempt(Supplier<Attempt.@Nullable End> work) {
        Trouble trouble = null;
        Attempt.End end = null;
        try {
            checks = prepareRoot();
            end = work.get();
        } catch (Trouble e) {
            trouble = explained(e);
        } catch (Deadline.Passed e) {
            run.gap(outOfTime());
        }
        return new Attempt(
                lens,
                run.namesSources() ? run.trace().with(new Account(null, aftermath.lastWords())) : run.trace(),
                events,
                aftermath.endings(),
                run.gaps(),
                aftermath.killModelled(),
                aftermath.pacing(),
                trouble,
                end,
                new Attempt.Site(isAside, world.outside().lasting()));
    }

    /** Only a schedule that has taken half of the time is worth naming. Any other was just the last. */
    private Gap outOfTime() {
        if (events.isEmpty() || System.nanoTime() - began < began - start) {
            return Gap.of(Gap.Kind.TIME_BUDGET);
        }
        Step step = events.get(events.size() - 1).step();
        return new Gap(Gap.Kind.LONG_SCHEDULE, step.actor(), "step " + step.number() + ", " + step.text());
    }

    private void play(Strategy strategy, IntPredicate hurries) {
        Offer offer = run.offer(lens.menu());
        for (; !offer.isEmpty() && strategy.cutAt(offer).isEmpty(); offer = run.offer(lens.menu())) {
            checkLength(events.size());
            if (hurries.test(events.size())) {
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
        Aspects aspects = aftermath.aspects(events, plan.preparation().peek());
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
        Plan.Observer observer = checks.observer();
        Observation observation = observer == null ? null : observe(observer);
        if (observer == null) {
            aftermath.checkExceptionsWereSeen();
        } else {
            seen.addAll(aftermath.marks().seenWith(observer.sight().get()));
        }
        return new Attempt.End(
                aspects, aftermath.seenByActors(), seen, !checks.eachStep().isEmpty(), ledger, observation);
    }

    private static Observation observe(Plan.Observer observer) {
        try {
            return observer.observe().call();
        } catch (Deadline.Passed e) {
            throw e;
        } catch (Exception | AssertionError e) {
            throw new Trouble(
                    Finding.Kind.VIOLATION, "observe", "Violated: the outcome cannot be observed (" + e + ")", e);
        }
    }

    private void look(List<Check> lookers, Set<Mark> seen) {
        lookers.forEach(
                check -> seen.addAll(aftermath.marks().seenWith(check.sight().get())));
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

    private Plan.Checks prepareRoot() {
        try {
            return plan.preparation().prepare(run.state().root(), run.state().out(), world);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("The set-up of " + plan.name() + " failed: " + e, e);
        }
    }
}
