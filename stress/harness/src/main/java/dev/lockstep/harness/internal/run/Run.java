package dev.lockstep.harness.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.CallErrors;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.footprint.ResolvedStep;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves actors one step at a time and records what happened. It decides nothing: a script or a strategy does. */
public final class Run implements AutoCloseable {
    private static final int NOBODY = -2;

    final List<Member> members = new ArrayList<>();
    final Journal journal;
    private final RunDirectories directories;
    private final RunOptions options;
    private final Footprints.Detail detail;
    private final State state;
    private final Outside outside = new Outside();
    private final Set<Gap> gaps = new LinkedHashSet<>();
    private final WaitGraph waits = new WaitGraph();
    private final FileClock clock;
    private @Nullable Footprints footprints;
    private Dialect dialect = Dialect.LATEST;
    private boolean recovering;
    private boolean killModelled;

    public Run(RunDirectories directories, RunOptions options, Footprints.Detail detail) {
        this.directories = directories;
        this.options = options;
        this.detail = detail;
        journal = new Journal(directories.root());
        state = new RunState(this, directories.root(), directories.out());
        clock = new FileClock(directories.root().resolveSibling("clock"), gaps::add);
    }

    /** Takes stock of the root when it is first asked for, so that a stage's test can fill it until then. */
    Footprints footprints() {
        if (footprints == null) {
            footprints = new Footprints(directories.root(), detail, clock.everyReadCounts(), outside, gaps::add);
            clock.afterChange();
        }
        return footprints;
    }

    public void speak(Dialect spoken) {
        dialect = spoken;
    }

    /** Starts an actor without waiting for it, so that several can boot at once, and returns its task. */
    public int start(String name, Driver driver) {
        Schedule.checkActorName(name, actors());
        footprints();
        Launch launch = new Launch(
                name,
                directories.root(),
                directories.out(),
                options.cold(),
                options.realKills(),
                options.patience(),
                outside);
        try {
            members.add(new Member(name, driver.start(launch)));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
        } catch (ActorFailure e) {
            throw new Trouble(Finding.Kind.CRASH, name, name + " " + e.getMessage(), null);
        }
        return members.size() - 1;
    }

    public void awaitFirstStep(int task) {
        Member member = members.get(task);
        try {
            settle(member, journal.steps());
        } catch (ActorFailure e) {
            throw crashed(member, e);
        }
    }

    /** From here on, steps are no part of the schedule. */
    public void beginRecovery() {
        recovering = true;
    }

    /** Whatever sets a file's time next, such as a check, comes after every step so far. */
    public void letTimePass() {
        clock.beforeChange(NOBODY);
    }

    /** Returns the step before which the task is stopped, or null if it has ended. */
    public @Nullable Operation pending(int task) {
        Member member = members.get(task);
        try {
            return member.hasEnded() ? null : member.process.pending();
        } catch (ActorFailure e) {
            throw crashed(member, e);
        }
    }

    public Offer offer(Menu menu) {
        List<Choice> choices = new ArrayList<>();
        for (int task : enabled().stream().toArray()) {
            menu.movesOf(this, task).forEach(move -> choices.add(new Choice(task, move)));
        }
        return new Offer(choices, firstUncountedIn(dialect));
    }

    /** Returns a task that can take a step which that dialect does not count. */
    public OptionalInt firstUncountedIn(Dialect counting) {
        return enabled().stream()
                .filter(task -> requireNonNull(members.get(task).next).version() > counting.version())
                .findFirst();
    }

    public Event take(Choice choice) {
        Scratch.stopIfExiting();
        Member member = members.get(choice.task());
        Operation pending = requireNonNull(pending(choice.task()));
        if (choice.move() instanceof Move.Fail fail && !CallErrors.accepts(pending, fail.error())) {
            throw Trouble.misfit(
                    journal.steps() + 1, member.name + "'s " + journal.describe(pending) + " cannot fail with " + fail);
        }
        Operation operation = choice.move() instanceof Move.Kill ? Operation.on(Op.KILL, "") : asSpoken(pending);
        var taker = new Footprints.Taker(choice.task(), member.name, member.stepsTaken++, journal.steps());
        ResolvedStep resolved = footprints().before(taker, operation);
        if (member.refused != null) {
            resolved.followsRefusal(member.refused);
        }
        member.lastStep = journal.describe(operation);
        StepResult result;
        boolean noted;
        try {
            result = perform(choice, operation, resolved);
            noted = settle(member, journal.steps() + 1);
        } catch (ActorFailure e) {
            record(choice, pending, operation, "no answer", Effect.NONE);
            throw crashed(member, e);
        }
        Effect effect = resolved.after(result, Move.isFault(choice.move()), member.hasEnded(), noted);
        for (Member other : members) {
            other.blocked &= other.refused == null || !other.refused.conflictsWith(effect.freed());
        }
        member.blocked = result.equals(StepResult.BLOCKED) && !member.hasEnded();
        member.refused = member.blocked ? effect.footprint() : null;
        Step step = record(choice, pending, operation, result.text(), effect);
        if (member.outcome instanceof Outcome.Threw threw && threw.exception() instanceof Error) {
            throw member.trouble(Finding.Kind.VIOLATION, "failed");
        }
        long trait = Footprint.key(Footprint.key(effect.met(), step.op().name()), step.result());
        return new Event(choice, step, footprints().signature(step), trait, effect.footprint(), enabled());
    }

    private Operation asSpoken(Operation pending) {
        Operation operation = dialect.unsorted() ? pending.without(Flag.SORTS) : pending;
        return dialect.listsAtOpen() ? operation.without(Flag.OPENS_ONLY) : operation;
    }

    private StepResult perform(Choice choice, Operation operation, ResolvedStep resolved) {
        Member member = members.get(choice.task());
        member.process.speak(dialect);
        member.faulted |= Move.isFault(choice.move());
        waits.waits(choice.task(), null);
        if (choice.move() instanceof Move.Kill) {
            killModelled |= member.process.modelsKill();
            member.process.kill();
            member.outcome = new Outcome.Killed();
            return StepResult.OK;
        }
        if (resolved.mayChangeDisk()) {
            clock.beforeChange(choice.task());
        } else if (resolved.maySetAccessTime()) {
            clock.beforeRead(choice.task());
        }
        StepResult result = choice.move() instanceof Move.Fail fail
                ? member.process.fail(fail.error())
                : grant(choice.task(), operation, resolved);
        if (resolved.mayChangeDisk()) {
            clock.afterChange();
        }
        return result;
    }

    private StepResult grant(int task, Operation operation, ResolvedStep resolved) {
        ActorProcess process = members.get(task).process;
        Operation.Range range = operation.waitsFor();
        if (range == null) {
            return process.grant();
        }
        var wait = new WaitGraph.Wait(range, resolved.inodeNumber(), operation.op() == Op.LOCK_EXCLUSIVE);
        StepResult result = waits.closesCycle(wait) ? process.refuseDeadlock() : process.grant();
        waits.waits(task, result.equals(StepResult.BLOCKED) ? wait : null);
        return result;
    }

    /** Returns whether the actor made a note. */
    private boolean settle(Member member, int stepsSoFar) {
        Operation next = member.hasEnded() ? null : member.process.pending();
        member.next = next;
        if (next != null) {
            footprints().announce(next);
        } else if (!member.hasEnded()) {
            member.outcome = member.process.outcome();
        }
        List<String> notes = member.process.takeNotes();
        notes.forEach(text -> journal.note(member.name, text, stepsSoFar));
        member.process.takeUnmodelled().forEach(what -> gap(new Gap(Gap.Kind.UNMODELLED, member.name, what)));
        return !notes.isEmpty();
    }

    private Step record(Choice choice, Operation pending, Operation taken, String result, Effect effect) {
        Member member = members.get(choice.task());
        if (!recovering) {
            int steps = member.hasEnded() && !Move.isFault(choice.move()) ? Schedule.ALL : 1;
            journal.chose(new Schedule.Turn(member.name, steps, choice.move()), pending, dialect);
        }
        return journal.step(member.name, taken, result, effect);
    }

    private static Trouble crashed(Member member, ActorFailure failure) {
        Scratch.stopIfExiting();
        member.outcome = new Outcome.Killed();
        return member.trouble(Finding.Kind.CRASH, String.valueOf(failure.getMessage()));
    }

    public Trouble trouble(int task, String problem) {
        return members.get(task).trouble(Finding.Kind.VIOLATION, problem);
    }

    private BitSet enabled() {
        BitSet enabled = new BitSet();
        for (int task = 0; task < members.size(); task++) {
            enabled.set(task, members.get(task).canMove());
        }
        return enabled;
    }

    public boolean isBlocked(int task) {
        return members.get(task).blocked;
    }

    public boolean hasEnded(int task) {
        return members.get(task).hasEnded();
    }

    public int stepsTaken(int task) {
        return members.get(task).stepsTaken;
    }

    public boolean hadFault() {
        return members.stream().anyMatch(member -> member.faulted);
    }

    public boolean killModelled() {
        return killModelled;
    }

    public List<String> actors() {
        return members.stream().map(member -> member.name).toList();
    }

    public void gap(Gap gap) {
        gaps.add(gap);
    }

    public List<Gap> gaps() {
        return Stream.concat(gaps.stream(), outside.gaps().stream()).toList();
    }

    /** Returns the pending step as a trace would show it, with no result, or null if the task has ended. */
    public @Nullable Step preview(int task) {
        Operation next = pending(task);
        return next == null ? null : journal.preview(members.get(task).name, next, "", Effect.NONE);
    }

    public State state() {
        return state;
    }

    public RecordedTrace trace() {
        return journal.trace(actors(), footprints == null ? List.of() : footprints.lockSpans(journal.steps() - 1));
    }

    @Override
    public void close() {
        members.forEach(member -> member.process.close());
        clock.close();
    }
}
