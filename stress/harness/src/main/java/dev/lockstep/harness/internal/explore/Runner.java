package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Event;
import dev.lockstep.harness.internal.search.Replay;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.Fault;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs one schedule after another, each in a fresh root, and checks the invariants. */
final class Runner implements AutoCloseable {
    private final Plan plan;
    private final List<String> actors;
    private final RunDirectories scratch;

    /** Every place at which a schedule without a fault could have had one. */
    final Set<FaultSite> sites = new LinkedHashSet<>();

    final Set<String> unmodelled = new LinkedHashSet<>();
    /** The actors that no schedule has yet seen at a file. Such an actor may be reaching its files unobserved. */
    final Set<String> idle;

    boolean killsModelled;

    Runner(Plan plan) {
        plan.validate();
        this.plan = plan;
        actors = plan.actorNames();
        idle = new LinkedHashSet<>(actors);
        scratch = RunDirectories.create();
    }

    /** Runs the strategy's next schedule, with the fault of a site if one is given, or else of a written schedule. */
    Attempt run(Strategy strategy, @Nullable FaultSite site) {
        prepareRoot();
        List<Event> events = new ArrayList<>();
        try (Run run = new Run(scratch, new Run.Options(plan.cold, plan.realKills, plan.everyState, plan.patience))) {
            Trouble trouble = null;
            try {
                play(run, strategy, site, events);
                finish(run);
            } catch (Trouble e) {
                trouble = e;
            }
            unmodelled.addAll(run.unmodelled());
            for (Event event : events) {
                if (event.step().op() != Op.PAUSE && !event.step().path().isEmpty()) {
                    idle.remove(event.step().actor());
                }
            }
            killsModelled |= run.killModelled();
            return new Attempt(run.trace(), events, site, trouble);
        }
    }

    private void prepareRoot() {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("The exploration of " + plan.name + " was interrupted");
        }
        try {
            scratch.empty();
            plan.setup.prepare(scratch.root(), scratch.out());
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("The set-up of " + plan.name + " failed: " + e, e);
        }
    }

    private void play(Run run, Strategy strategy, @Nullable FaultSite site, List<Event> events) {
        plan.actors.forEach(run::start);
        for (int actor = 0; actor < actors.size(); actor++) {
            run.awaitFirstStep(actor);
        }
        while (run.enabled() != 0) {
            checkLength(events.size());
            int actor = strategy.choose(run.enabled());
            Fault fault =
                    site == null && strategy instanceof Replay replay ? replay.fault() : faultAt(run, actor, site);
            Event event = run.take(actor, fault);
            events.add(event);
            strategy.took(event);
            Check.all(plan.eachStep, run);
        }
    }

    private @Nullable Fault faultAt(Run run, int actor, @Nullable FaultSite site) {
        int nth = run.stepsTaken(actor);
        if (site != null) {
            boolean here = site.actor() == actor && site.nth() == nth;
            return here && site.fault().fits(requireNonNull(run.pending(actor))) ? site.fault() : null;
        }
        for (Fault fault : plan.faults.getOrDefault(actors.get(actor), Set.of())) {
            if (fault.fits(requireNonNull(run.pending(actor)))) {
                sites.add(new FaultSite(actor, nth, fault));
            }
        }
        return null;
    }

    private void finish(Run run) {
        run.checkNoDeadlock();
        Check.all(plan.atEnd, run);
        Plan.Recovery recovery = plan.recovery;
        if (recovery != null && actors.stream().anyMatch(run::faulted)) {
            run.beginRecovery();
            int actor = run.start(recovery.name(), recovery.driver());
            run.awaitFirstStep(actor);
            while (run.enabled() != 0) {
                checkLength(run.stepsTaken(actor));
                run.take(actor, null);
                Check.all(plan.eachStep, run);
            }
            run.checkNoDeadlock();
            Check.all(List.of(recovery.afterwards()), run);
        }
        run.checkExceptionsWereSeen();
    }

    private void checkLength(int steps) {
        if (steps >= plan.maxSteps) {
            throw new Trouble(
                    Finding.Kind.ENDLESS,
                    "Endless: the actors had not finished after " + steps
                            + " steps. A retry loop needs a bound, because the actor that it waits for may never be chosen.");
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
