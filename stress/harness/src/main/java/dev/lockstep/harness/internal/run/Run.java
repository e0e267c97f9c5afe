package dev.lockstep.harness.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.footprint.LockSpan;
import dev.lockstep.harness.internal.search.Event;
import dev.lockstep.harness.internal.trace.Fault;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.harness.internal.trace.TraceTable;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moves actors one step at a time and records what happened. It decides nothing: a script or a strategy does. */
public final class Run implements State, AutoCloseable {
    /** A set of actors is the bits of an int. */
    private static final int MAX_ACTORS = 31;

    private final RunDirectories scratch;
    private final Path root;
    private final String prefix;
    private final Options options;
    private final List<Member> members = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<Schedule.Turn> moves = new ArrayList<>();
    private final Set<String> unmodelled = new LinkedHashSet<>();
    private @Nullable Footprints footprints;
    private boolean recovering;
    private boolean killModelled;

    public record Options(boolean cold, boolean realKills, boolean everyState, Duration patience) {
        public static Duration defaultPatience() {
            String seconds = System.getProperty("lockstep.patience", "30").strip();
            if (!seconds.matches("[1-9][0-9]{0,6}")) {
                throw new IllegalArgumentException(
                        "lockstep.patience must be a number of seconds, not \"" + seconds + "\"");
            }
            return Duration.ofSeconds(Long.parseLong(seconds));
        }
    }

    public Run(RunDirectories scratch, Options options) {
        this.scratch = scratch;
        this.options = options;
        root = scratch.root();
        prefix = root + "/";
    }

    /** Starts an actor without waiting for it, so that several can boot at once, and returns its index. */
    public int start(String name, Driver driver) {
        Schedule.checkActorName(name, actors());
        if (members.size() == MAX_ACTORS) {
            throw new IllegalArgumentException("A run has at most " + MAX_ACTORS + " actors");
        }
        try {
            Launch launch =
                    new Launch(name, root, scratch.out(), options.cold(), options.realKills(), options.patience());
            members.add(new Member(name, driver.start(launch)));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
        } catch (ActorFailure e) {
            throw new Trouble(Finding.Kind.CRASH, name, name + " " + e.getMessage(), null);
        }
        return members.size() - 1;
    }

    public void awaitFirstStep(int actor) {
        Member member = members.get(actor);
        try {
            settle(member, steps.size());
        } catch (ActorFailure e) {
            throw crashed(member, e);
        }
    }

    /** From here on, steps are no part of the schedule. */
    public void beginRecovery() {
        recovering = true;
    }

    /** Returns the step before which the actor is stopped, or null if it has ended. */
    public @Nullable Operation pending(int actor) {
        Member member = members.get(actor);
        try {
            return member.hasEnded() ? null : member.process.pending();
        } catch (ActorFailure e) {
            throw crashed(member, e);
        }
    }

    public Event take(int actor, @Nullable Fault fault) {
        Scratch.stopIfExiting();
        Member member = members.get(actor);
        Operation pending = requireNonNull(pending(actor));
        if (fault != null && !fault.fits(pending)) {
            throw Trouble.misfit(
                    steps.size() + 1, member.name + "'s " + describe(pending) + " cannot fail with " + fault);
        }
        Operation operation = fault == Fault.KILL ? Operation.on(Op.KILL, "") : pending;
        if (footprints == null) {
            footprints = new Footprints(root, options.everyState(), unmodelled);
        }
        Footprints.Resolved resolved = footprints.before(actor, member.stepsTaken++, steps.size(), operation);
        member.lastStep = describe(operation);
        int notesBefore = notes.size();
        StepResult result;
        try {
            result = perform(member, fault);
            settle(member, steps.size() + 1);
        } catch (ActorFailure e) {
            append(member, fault, operation, "no answer", new Effect(Footprint.NONE, Footprint.NONE, false, false));
            throw crashed(member, e);
        }
        Effect effect = resolved.after(result, fault != null, member.hasEnded(), notes.size() > notesBefore);
        for (Member other : members) {
            if (other.waitingFor != null && other.waitingFor.conflictsWith(effect.freed())) {
                other.waitingFor = null;
            }
        }
        member.waitingFor = result.equals(StepResult.BLOCKED) && !member.hasEnded() ? effect.footprint() : null;
        Step step = append(member, fault, operation, result.text(), effect);
        if (member.outcome instanceof Outcome.Threw threw && threw.exception() instanceof Error) {
            throw member.trouble(Finding.Kind.VIOLATION, "failed");
        }
        return new Event(actor, step, footprints.signature(step), effect.footprint(), enabled());
    }

    private StepResult perform(Member member, @Nullable Fault fault) {
        if (fault == null) {
            return member.process.grant();
        }
        member.faulted = true;
        if (fault != Fault.KILL) {
            return member.process.fail(fault.error());
        }
        killModelled |= member.process.modelsKill();
        member.process.kill();
        member.outcome = new Outcome.Killed();
        return StepResult.OK;
    }

    private void settle(Member member, int stepsSoFar) {
        if (!member.hasEnded() && member.process.pending() == null) {
            member.outcome = member.process.outcome();
        }
        for (String text : member.process.takeNotes()) {
            notes.add(new Note(member.name, text, stepsSoFar));
        }
        for (String what : member.process.takeUnmodelled()) {
            unmodelled.add(member.name + ": " + what);
        }
    }

    private Step append(Member member, @Nullable Fault fault, Operation operation, String result, Effect effect) {
        Step step = new Step(
                steps.size() + 1,
                member.name,
                operation.op(),
                shownPath(operation),
                relative(operation.target()),
                result,
                effect.changedDisk(),
                effect.outsideRoot());
        steps.add(step);
        if (!recovering) {
            moves.add(new Schedule.Turn(member.name, member.hasEnded() && fault == null ? Schedule.ALL : 1, fault));
        }
        return step;
    }

    private static Trouble crashed(Member member, ActorFailure failure) {
        Scratch.stopIfExiting();
        member.outcome = new Outcome.Killed();
        return member.trouble(Finding.Kind.CRASH, String.valueOf(failure.getMessage()));
    }

    public Trouble trouble(int actor, String problem) {
        return members.get(actor).trouble(Finding.Kind.VIOLATION, problem);
    }

    /** Fails if an actor is left, which is then blocked. Call it when none can move. */
    public void checkNoDeadlock() {
        String waiters = members.stream()
                .filter(member -> !member.hasEnded())
                .map(member -> member.name + " waits at " + member.lastStep)
                .collect(Collectors.joining(", "));
        if (!waiters.isEmpty()) {
            throw new Trouble(Finding.Kind.DEADLOCK, "Deadlock: " + waiters);
        }
    }

    /** A search in which every actor throws at once would otherwise pass. */
    public void checkExceptionsWereSeen() {
        for (Member member : members) {
            if (member.outcome instanceof Outcome.Threw && !member.outcomeSeen && !member.faulted) {
                throw member.trouble(Finding.Kind.VIOLATION, "threw, and no invariant looked at its outcome");
            }
        }
    }

    /** Returns the actors that can move, a bit for each. */
    public int enabled() {
        int enabled = 0;
        for (int actor = 0; actor < members.size(); actor++) {
            enabled |= members.get(actor).canMove() ? 1 << actor : 0;
        }
        return enabled;
    }

    public boolean isBlocked(int actor) {
        return members.get(actor).waitingFor != null;
    }

    public boolean hasEnded(int actor) {
        return members.get(actor).hasEnded();
    }

    public int stepsTaken(int actor) {
        return members.get(actor).stepsTaken;
    }

    public List<String> actors() {
        return members.stream().map(member -> member.name).toList();
    }

    public Set<String> unmodelled() {
        return unmodelled;
    }

    public boolean killModelled() {
        return killModelled;
    }

    private String describe(Operation operation) {
        return TraceTable.describe(operation.op(), shownPath(operation), relative(operation.target()));
    }

    public String shownPath(Operation operation) {
        return operation.op() == Op.PAUSE ? operation.path() : relative(operation.path());
    }

    public String relative(String path) {
        if (path.startsWith(prefix) && path.length() > prefix.length()) {
            return path.substring(prefix.length());
        }
        String relative = path.startsWith("/") ? root.relativize(Path.of(path)).toString() : path;
        return relative.isEmpty() && !path.isEmpty() ? "." : relative;
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public Path out() {
        return scratch.out();
    }

    @Override
    public RecordedTrace trace() {
        List<LockSpan> locks = footprints == null ? List.of() : footprints.lockSpans(steps.size() - 1);
        return new RecordedTrace(actors(), List.copyOf(steps), List.copyOf(notes), List.copyOf(moves), locks);
    }

    @Override
    public Optional<Step> lastStep() {
        return steps.isEmpty() ? Optional.empty() : Optional.of(steps.get(steps.size() - 1));
    }

    @Override
    public Outcome outcome(String actor) {
        Member member = named(actor);
        member.outcomeSeen |= member.hasEnded();
        return member.outcome;
    }

    @Override
    public <T> T result(String actor, Class<T> type) {
        if (outcome(actor) instanceof Outcome.Returned returned && type.isInstance(returned.value())) {
            return type.cast(returned.value());
        }
        throw new AssertionError(actor + " did not return a " + type.getSimpleName() + ": " + outcome(actor));
    }

    @Override
    public boolean faulted(String actor) {
        return named(actor).faulted;
    }

    private Member named(String actor) {
        return members.stream()
                .filter(member -> member.name.equals(actor))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No actor is named " + actor + ", only " + actors()));
    }

    @Override
    public void close() {
        members.forEach(member -> member.process.close());
    }
}
