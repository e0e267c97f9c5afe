package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.CallErrors;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.footprint.ResolvedStep;
import dev.lockstep.harness.internal.trace.Move;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one step happen, and works out what it did. */
final class Stepping {
    private final Run run;
    private final VirtualClock clock;
    private final WaitGraph waits = new WaitGraph();
    private Said said = Said.NOTHING;

    /** @param continuesLoop whether the step was the one that its actor's retry loop had in store */
    record Taken(Operation operation, StepResult result, Stretch stretch, Effect effect, boolean continuesLoop) {}

    Stepping(Run run, VirtualClock clock) {
        this.run = run;
        this.clock = clock;
    }

    /** The horizon is for a step that lets timers run. */
    Taken take(Strand strand, Move move, long horizon, BitSet enabledBefore) {
        Member member = strand.member;
        Pending pending = strand.next;
        Operation operation = move instanceof Move.Kill ? Operation.on(Op.KILL, "") : asSpoken(pending.operation());
        var when = new Retries.When(run.events, run.journal.steps(), clock.now());
        var taker = new Footprints.Taker(
                member.index, member.name, strand.key(), strand.stepsTaken, when.event(), when.step());
        long shape = strand.shape(run.footprints());
        long shapeWithin = run.footprints().shapeWithin(member.index, operation);
        strand.guard = run.recovering ? null : Guard.of(operation, run.journal::relative);
        Guard off = turnedOff(strand.guard);
        ResolvedStep resolved = run.footprints().before(taker, off == null ? operation : off.weakened(operation));
        if (strand.refused != null) {
            resolved.followsRefusal(strand.refused);
        }
        if (strand.cause != 0) {
            resolved.also().read(strand.cause);
            strand.cause = 0;
        }
        member.lastStep = run.journal.describe(operation);
        if (!member.successors.contains(strand)) {
            member.retries.forget();
        }
        List<Strand> before = member.live;
        strand.stepsTaken += member.retries.round().isEmpty() ? 1 : 0;
        member.process.turnTo(strand.name, horizon, move instanceof Move.Stall);
        strand.source = member.process.source();
        strand.glimpse = Glimpse.NONE;
        StepResult result = perform(strand, move, operation, resolved);
        strand.glimpse = move instanceof Move.Kill ? Glimpse.NONE : member.process.glimpse();
        Stretch stretch = member.process.stretch();
        boolean noted = run.settle(member, when.step() + 1) || move.equals(Move.EARLY_KILL);
        member.successors = member.live.stream()
                .filter(each -> each.equals(strand) || each.next.isNew() || each.next.isTimer())
                .toList();
        run.staying.relate(member, resolved.also());
        Kinship.relate(run, strand, before, shape, stretch, resolved.also());
        relateToTime(
                move,
                pending,
                stretch.timely() || member.successors.stream().anyMatch(each -> each.next.afterSleep()),
                resolved);
        Effect effect = resolved.after(result, stretch, Move.isFault(move), member.hasEnded(), noted);
        for (Member other : run.members) {
            other.live.forEach(
                    each -> each.blocked &= each.refused == null || !each.refused.conflictsWith(effect.freed()));
        }
        strand.blocked = result.equals(StepResult.BLOCKED) && member.live.contains(strand) && !strand.next.isNew();
        strand.refused = strand.blocked ? effect.footprint() : null;
        run.staying.update();
        run.wishes.options.addAll(stretch.needs());
        if (operation.has(Flag.PROCESS)) {
            run.wishes.options.add(Dialect.Option.EXITS);
        }
        if (run.recordsForACut()) {
            listen(member, operation, effect);
        }
        long outcome = Footprint.key(stretch.detail(), result.text());
        boolean refused = result.equals(StepResult.BUSY) || result.text().equals("EEXIST");
        var beat = new Retries.Beat(
                shapeWithin,
                outcome,
                refused,
                stretch.lives().size(),
                effect.echo(),
                pending.afterSleep(),
                effect.footprint(),
                when,
                enabledBefore);
        return new Taken(operation, result, stretch, effect, member.retries.add(beat));
    }

    /** A change outside the root cannot be taken back, so it has to be a step. */
    private void listen(Member member, Operation operation, Effect effect) {
        if (run.world.outside().changes().anyBy(member.name)) {
            run.wishes.options.add(Dialect.Option.OUTSIDE);
        }
        String words = member.process.printedSinceStep()
                + String.join("\n", member.lastNotes)
                + (member.hasEnded() ? member.outcome : "");
        said = said.and(new Said(
                Footprint.key(0, words),
                member.hasEnded(),
                operation.has(Flag.STAMPS) || (effect.changedDisk() && effect.outsideRoot())));
    }

    /** Returns what has been said since the last call. */
    Said takeSaid() {
        Said taken = said;
        said = Said.NOTHING;
        return taken;
    }

    private void relateToTime(Move move, Pending pending, boolean timely, ResolvedStep resolved) {
        if (move instanceof Move.Stall || (pending.afterSleep() && run.watches(Pace.ELAPSED))) {
            resolved.also().write(Pace.ELAPSED);
        } else if (timely || resolved.mayChangeDisk()) {
            resolved.also().read(Pace.ELAPSED);
        }
    }

    private @Nullable Guard turnedOff(@Nullable Guard guard) {
        Guard off = run.dialect.off();
        return guard != null && off != null && off.covers(guard) ? guard : null;
    }

    private Operation asSpoken(Operation pending) {
        Operation operation = run.dialect.has(Dialect.Option.UNSORTED) ? pending.without(Flag.SORTS) : pending;
        return run.dialect.listsAtOpen() ? operation.without(Flag.OPENS_ONLY) : operation;
    }

    private StepResult perform(Strand strand, Move move, Operation operation, ResolvedStep resolved) {
        Member member = strand.member;
        member.process.speak(run.dialect);
        member.faulted |= Move.isFault(move);
        waits.waits(strand.task, null);
        if (move instanceof Move.Kill kill) {
            return kill(member, kill.early());
        }
        member.notesSinceStep = 0;
        IoError error = errorFor(member, move, operation, resolved);
        if (resolved.mayChangeDisk()) {
            clock.beforeChange(strand.task);
        } else if (resolved.maySetAccessTime()) {
            clock.beforeRead(strand.task);
        }
        StepResult result = error == null ? grant(strand, operation, resolved) : member.process.fail(error);
        if (result.equals(StepResult.SHORT_WRITE) && member.process.keepsVirtualTime()) {
            // Version 1 cut fewer of a native actor's calls short.
            run.journal.needs(run.dialect);
        }
        if (resolved.mayChangeDisk()) {
            clock.afterChange();
        }
        return result;
    }

    StepResult kill(Member member, boolean early) {
        run.killModelled |= member.process.modelsKill();
        member.live.forEach(each -> waits.waits(each.task, null));
        member.process.kill();
        member.outcome = new Outcome.Killed();
        if (!early) {
            return StepResult.OK;
        }
        member.process.takeBackOutput();
        run.journal.takeBackNotes(member.name, member.notesSinceStep);
        return new StepResult("before its last output", true, Operation.NO_HANDLE);
    }

    private static @Nullable IoError errorFor(Member member, Move move, Operation operation, ResolvedStep resolved) {
        boolean needsBlocks = CallErrors.needsBlocks(operation);
        if (needsBlocks) {
            resolved.also().read(member.part("room"));
        }
        if (move.equals(Move.FULL_DISK)) {
            member.diskIsFull = true;
            resolved.also().update(member.part("room"));
        }
        if (move instanceof Move.Fail fail) {
            return fail.error();
        }
        return needsBlocks && member.diskIsFull ? IoError.ENOSPC : null;
    }

    private StepResult grant(Strand strand, Operation operation, ResolvedStep resolved) {
        ActorProcess process = strand.member.process;
        Guard off = turnedOff(strand.guard);
        if (off != null) {
            return (off.kind().isSync() ? process.grant() : process.grantUnguarded()).unguarded();
        }
        Operation.Range range = operation.waitsFor();
        if (range == null) {
            return process.grant();
        }
        var wait = new WaitGraph.Wait(range, resolved.inodeNumber(), operation.op() == Op.LOCK_EXCLUSIVE);
        StepResult result = waits.closesCycle(wait) ? process.refuseDeadlock() : process.grant();
        waits.waits(strand.task, result.equals(StepResult.BLOCKED) ? wait : null);
        return result;
    }

    /** Its call has been interrupted. */
    void waitsNoMore(Strand strand) {
        waits.waits(strand.task, null);
        strand.blocked = false;
        strand.refused = null;
    }
}
