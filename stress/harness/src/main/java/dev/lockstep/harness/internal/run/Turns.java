package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Offers a run's choices, and turns one into an event: the time that passes, the step, and the loop that may follow. */
final class Turns {
    private static final long LONGEST_IDLING = TimeUnit.DAYS.toNanos(20 * 365);

    final Stepping stepping;
    final Looping looping;
    boolean boundless;
    List<Move> stalls = List.of();

    private final Run run;
    private final VirtualClock clock;
    private final Pace pace;
    private @Nullable Strand last;
    private int turnBegan;
    private boolean hadStall;

    Turns(Run run, World world) {
        this.run = run;
        clock = world.clock();
        pace = new Pace(run.members, clock, () -> run.dialect);
        stepping = new Stepping(run, clock);
        looping = new Looping(run, pace, stepping, world);
    }

    List<Strand> enabled() {
        run.numberStrands();
        return pace.enabled();
    }

    Offer offer(Menu menu) {
        List<Choice> choices = new ArrayList<>();
        BitSet asleep = tasksOf(pace.waiting());
        List<Strand> enabled = enabled();
        for (Strand strand : enabled) {
            menu.movesOf(run, strand.task).forEach(move -> choices.add(new Choice(strand.task, move)));
            if (!hadStall && run.watches(subjectOf(strand))) {
                long room = pace.latestFor(null) - Math.max(clock.now(), strand.next.notBefore());
                stalls.stream()
                        .filter(stall -> stall.equals(Move.STALL)
                                ? room > 0
                                : room > TimeUnit.MILLISECONDS.toNanos(((Move.Stall) stall).millis()))
                        .forEach(stall -> choices.add(new Choice(strand.task, stall)));
            }
            asleep.set(strand.task, isAsleep(strand));
        }
        looping.worthRetrying().ifPresent(strand -> choices.add(new Choice(strand.task, Move.RETRY)));
        if (pace.isRationed()) {
            run.wishes.subjects.add(hadStall ? Sensitivity.TO_WHAT_IS_LEFT : Sensitivity.ANY);
        }
        return new Offer(
                choices,
                asleep,
                this::taskNamed,
                firstUncounted(enabled, run.dialect),
                task -> subjectOf(run.strandOf(task)));
    }

    static OptionalInt firstUncounted(List<Strand> enabled, Dialect counting) {
        for (Strand strand : enabled) {
            if (strand.next.operation().version() > counting.version()) {
                return OptionalInt.of(strand.task);
            }
        }
        return OptionalInt.empty();
    }

    private boolean isAsleep(Strand strand) {
        return run.dialect.isPaced() && strand.next.afterSleep();
    }

    /** Version 1 had no strands, and took an actor's oldest thread that could move. */
    private int taskNamed(String name) {
        for (Member member : run.members) {
            if (run.dialect.version() == 1 && member.name.equals(name) && !member.hasEnded()) {
                return run.taskOf(member.index);
            }
            for (Strand strand : member.live) {
                if (strand.fullName().equals(name)) {
                    return strand.task;
                }
            }
        }
        return -1;
    }

    private long subjectOf(Strand strand) {
        return Sensitivity.subject(strand.member.index, strand.shape(run.footprints()));
    }

    private static BitSet tasksOf(List<Strand> strands) {
        BitSet tasks = new BitSet();
        for (Strand strand : strands) {
            tasks.set(strand.task);
        }
        return tasks;
    }

    Event take(Strand strand, Choice choice) {
        Member member = strand.member;
        Pending pending = strand.next;
        List<Strand> enabled = enabled();
        boolean preempts = last != null && !last.equals(strand) && enabled.contains(last) && !isAsleep(last);
        turnBegan = last != null && last.member.equals(member) ? turnBegan : run.events;
        last = strand;
        long subject = subjectOf(strand);
        var footprint = new Footprint.Builder();
        int stepsBefore = run.journal.steps();
        Looping.Course course;
        try {
            course = choice.move().equals(Move.RETRY)
                    ? retry(strand, footprint)
                    : step(strand, choice.move(), enabled, footprint);
            letBlockedActorsIdle();
        } catch (ActorFailure e) {
            choose(strand, choice.move(), pending);
            if (run.journal.steps() == stepsBefore) {
                run.journal.step(strand, pending.operation(), "no answer", Effect.NONE);
            }
            throw Run.crashed(member, e);
        }
        choose(strand, choice.move(), pending);
        if (member.outcome instanceof Outcome.Threw threw && threw.exception() instanceof Error) {
            throw member.trouble(Finding.Kind.VIOLATION, "failed");
        }
        if (boundless) {
            run.members.forEach(each -> each.heldUp = 0);
        }
        run.events++;
        Stepping.Taken taken = course.last();
        boolean timely = taken != null && taken.stretch().timely();
        var timing = new Event.Timing(
                strand.fullName(), member.index, subject, timely, pending.afterSleep(), preempts, course.idleSince());
        return eventOf(choice, pending, taken, footprint.build(), timing);
    }

    private Event eventOf(
            Choice choice, Pending pending, Stepping.@Nullable Taken taken, Footprint footprint, Event.Timing timing) {
        String actor = run.members.get(timing.actor()).name;
        Effect effect = taken == null ? Effect.NONE : taken.effect();
        Step step = taken == null
                ? run.journal.asLast(actor, pending.operation(), "", effect)
                : run.journal.asLast(actor, taken.operation(), taken.result().text(), effect);
        long trait = Footprint.key(Footprint.key(effect.met(), step.op().name()), step.result());
        return new Event(
                choice,
                step,
                run.footprints().signature(step),
                trait,
                footprint,
                tasksOf(enabled()),
                timing,
                stepping.takeSaid());
    }

    private void choose(Strand strand, Move move, Pending pending) {
        if (!run.recovering) {
            int steps = strand.member.hasEnded() && move.equals(Move.STEP) ? Schedule.ALL : 1;
            String name = run.dialect.isPaced() ? strand.fullName() : strand.member.name;
            run.journal.chose(new Schedule.Turn(name, steps, move), pending.operation(), run.dialect);
        }
    }

    private Looping.Course retry(Strand strand, Footprint.Builder footprint) {
        if (!strand.waiting) {
            throw Trouble.misfit(run.journal.steps() + 1, strand.fullName() + " is not waiting in a retry loop");
        }
        return looping.retry(strand, footprint);
    }

    /** Returns the step itself as the course's last, whatever a loop has run on to. */
    private Looping.Course step(Strand strand, Move move, List<Strand> enabled, Footprint.Builder footprint) {
        Member member = strand.member;
        boolean besideOthers = enabled.size() > (enabled.contains(strand) ? 1 : 0);

        boolean isTimer = strand.next.isTimer();
        long horizon = pace.horizonFor(strand, besideOthers);
        run.journal.later(
                member.name,
                move instanceof Move.Stall stall
                        ? stall(strand, stall)
                        : pace.advanceTo(strand.next.notBefore(), strand));
        Stepping.Taken taken = stepping.take(strand, move, horizon, tasksOf(enabled));
        footprint.add(taken.effect().footprint());
        run.journal.step(strand, taken.operation(), taken.result().text(), taken.effect());
        if (isTimer && !member.live.isEmpty() && !member.live.get(0).next.afterSleep()) {
            long passed =
                    pace.advanceTo(Math.min(horizon, member.live.get(0).next.notBefore()), strand);
            boolean besideItsOwn =
                    enabled.stream().anyMatch(other -> !other.equals(strand) && other.member.equals(member));
            member.heldUp += besideItsOwn ? passed : 0;
            run.journal.later(member.name, passed);
        }
        if (taken.stretch().futile() && besideOthers && run.dialect.foldsLoops()) {
            return new Looping.Course(taken, run.events);
        }
        return new Looping.Course(
                taken, looping.afterStep(member, taken, turnBegan, footprint).idleSince());
    }

    private long stall(Strand strand, Move.Stall stall) {
        hadStall = true;
        run.journal.needs(run.dialect);
        long from = Math.max(clock.now(), strand.next.notBefore());
        long asked = from
                + TimeUnit.MILLISECONDS.toNanos(
                        Math.min(stall.millis(), run.dialect.stall().toMillis()));
        return pace.advanceTo(boundless ? asked : Math.max(from, Math.min(asked, pace.latestFor(null))), null);
    }

    /** Before time passes for want of anything to do, a blocked actor's own time-out may end its wait. */
    private void letBlockedActorsIdle() {
        looping.resumeIfNobodyMoves();
        long until = pace.firstWake(null);
        List<Member> idlers = new ArrayList<>(run.dialect.isPaced() ? run.members : List.of());
        idlers.removeIf(member -> !member.isBlocked() || !member.process.keepsVirtualTime());
        long time = clock.now();
        for (long span = TimeUnit.SECONDS.toNanos(1);
                time < until && span < LONGEST_IDLING && !idlers.isEmpty();
                span *= 2) {
            time = Math.min(until, clock.now() + span);
            for (Member member : List.copyOf(idlers)) {
                if (!member.process.idleUntil(time)) {
                    idlers.remove(member);
                }
                run.settle(member, run.journal.steps());
                if (!member.isBlocked()) {
                    run.wishes.options.add(Dialect.Option.TIMERS);
                    run.journal.needs(run.dialect);
                    return;
                }
            }
        }
    }
}
