package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.CallErrors;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.JvmMode;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.trace.LockSpan;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves actors one step at a time and records what happened. It decides nothing: a script or a strategy does. */
public final class Run implements AutoCloseable {
    final List<Member> members = new ArrayList<>();
    final Staying staying = new Staying(members);
    final Journal journal;
    final Wishes wishes = new Wishes();
    final Set<Modelled> modelled = EnumSet.noneOf(Modelled.class);
    final World world;
    Dialect dialect = Dialect.LATEST;
    boolean killModelled;
    boolean recovering;

    /** Whether the invariants that run now are those of the end. */
    boolean isOver;

    /** How many choices have been taken. */
    int events;

    private final List<Strand> strands = new ArrayList<>();
    private final RunDirectories directories;
    private final RunOptions options;
    private final Footprints.Detail detail;
    private final State state;
    private final Set<Gap> gaps = new LinkedHashSet<>();
    private final Turns turns;
    private @Nullable Footprints footprints;
    private List<LockSpan> locksBeforeTheCut = List.of();
    private boolean mayStartAgain;
    private boolean namesSources;
    private boolean endsJvms;

    public Run(RunDirectories directories, RunOptions options, Footprints.Detail detail, World world) {
        this.directories = directories;
        this.options = options;
        this.detail = detail;
        this.world = world;
        journal = new Journal(directories.root());
        state = new RunState(this, directories.root(), directories.out());
        turns = new Turns(this, world);
    }

    /** Takes stock of the root when it is first asked for, so that a stage's test can fill it until then. */
    Footprints footprints() {
        if (footprints == null) {
            footprints = new Footprints(
                    directories.root(), detail, world.clock().everyReadCounts(), world.outside(), gaps::add);
            world.clock().afterChange();
        }
        return footprints;
    }

    /** The root is another one now, and nothing of it will be lost again. */
    void startAfresh() {
        locksBeforeTheCut = footprints().lockSpans(journal.steps() - 1);
        footprints().close();
        footprints = null;
    }

    Stepping stepping() {
        return turns.stepping;
    }

    /** Ends the recording. It is empty unless the dialect has a model of power loss, and every change has been recorded. */
    public Optional<Ledger> takeLedger() {
        Optional<Ledger> ledger = footprints().ledger();
        footprints().stopRecording();
        return ledger;
    }

    boolean recordsForACut() {
        return dialect.powerLoss().isPresent() && !journal.hasCut();
    }

    boolean watches(long subject) {
        return detail.watched().contains(subject);
    }

    public void speak(Dialect spoken) {
        dialect = spoken;
    }

    /** Lets a JVM actor that has to be traced end this run, if the options do. */
    public void allowStartingAgain() {
        mayStartAgain = options.mayTrace();
    }

    /** Makes the trace say which line took each step. */
    public boolean namesSources() {
        return namesSources;
    }

    public void nameSources() {
        namesSources = true;
    }

    /** Ends each warm JVM with its actor. */
    public void endJvms() {
        endsJvms = true;
    }

    /** Shares, with the other runs of a search, which retry loops give up within a stall. */
    public void rememberLoopsIn(KnownLoops known) {
        turns.looping.remember(known);
    }

    /** Says which stalls are on offer before the steps that are sensitive to one. */
    public void offerStalls(List<Move> stalls) {
        turns.stalls = stalls;
    }

    public void keepAlive(Set<String> actors, boolean othersAreToCome) {
        staying.add(actors, othersAreToCome);
    }

    /** Lets every stall last as long as the first. The run then shows where time matters, and proves nothing. */
    public void stallWithoutBound() {
        turns.boundless = true;
    }

    /** Starts an actor without waiting for it, so that several can boot at once, and returns its index. */
    public int start(String name, Driver driver) {
        Schedule.checkActorName(name, actors());
        footprints();
        var launch = new Launch(
                name,
                directories.root(),
                directories.out(),
                options.cold(),
                options.realKills(),
                options.patience(),
                world,
                new JvmMode(dialect.has(Dialect.Option.TRACED), mayStartAgain, namesSources, endsJvms));
        try {
            members.add(new Member(members.size(), name, driver.start(launch)));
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
            member.process.speak(dialect);
            settle(member, journal.steps());
            member.successors = member.live;
            member.startWasTimely = member.process.stretch().timely();
            wishes.options.addAll(member.process.stretch().needs());
        } catch (ActorFailure e) {
            throw crashed(member, e);
        }
        if (member.process.keepsVirtualTime()) {
            modelled.add(Modelled.STALLS);
        }
        if (dialect.has(Dialect.Option.PIDS)) {
            modelled.add(Modelled.FIXED_IDS);
        }
    }

    /** From here on, steps are no part of the schedule. */
    public void beginRecovery() {
        recovering = true;
        isOver = false;
    }

    /** Learns where an actor has stopped, and returns whether it made a note on the way. */
    boolean settle(Member member, int stepsSoFar) {
        List<Strand> before = member.live;
        member.live = (member.hasEnded() ? List.<Pending>of() : member.process.strands())
                .stream().map(next -> strandAt(member, next)).toList();
        for (Strand strand : before) {
            if (!member.live.contains(strand) || strand.next.isNew()) {
                turns.stepping.waitsNoMore(strand);
                strand.waiting = false;
            }
        }
        // The order of a pool's threads differs in each run, and that of the aliases must not.
        member.liveByName().forEach(strand -> footprints().announce(strand.next.operation()));
        if (member.live.size() > 1) {
            journal.needs(dialect);
            if (member.live.stream().filter(strand -> !strand.next.isTimer()).count() > 1) {
                modelled.add(Modelled.THREADS);
            }
        }
        if (member.live.isEmpty() && !member.hasEnded()) {
            member.outcome = member.process.outcome();
        }
        if (member.process.usedRealTime()) {
            modelled.add(Modelled.REAL_TIME);
        }
        if (member.process.putOffAHook()) {
            modelled.add(Modelled.LIBRARY_HOOKS);
        }
        if (member.process.metIdleClose()) {
            journal.metIdleClose(dialect);
        }
        List<String> notes = member.process.takeNotes();
        member.notesSinceStep += notes.size();
        member.lastNotes = notes;
        notes.forEach(text -> journal.note(member.name, text, stepsSoFar));
        member.process.takeUnmodelled().forEach(what -> gap(new Gap(Gap.Kind.UNMODELLED, member.name, what)));
        return !notes.isEmpty();
    }

    private Strand strandAt(Member member, Pending next) {
        Strand strand = member.strands.computeIfAbsent(next.strand(), name -> new Strand(member, next));
        strand.next = next;
        return strand;
    }

    /** Numbers the strands that have appeared, in an order that is the same in each run. */
    void numberStrands() {
        staying.update();
        for (Member member : members) {
            for (Strand strand : member.liveByName()) {
                if (strand.task < 0) {
                    strand.task = strands.size();
                    strands.add(strand);
                }
            }
        }
    }

    public Offer offer(Menu menu) {
        return turns.offer(menu);
    }

    /** Returns a task that can take a step which that dialect does not count. */
    public OptionalInt firstUncountedIn(Dialect counting) {
        return Turns.firstUncounted(turns.enabled(), counting);
    }

    public Event take(Choice choice) {
        Scratch.stopIfExiting();
        if (events == 0 && recordsForACut()) {
            dialect.powerLoss().ifPresent(footprints()::recordFor);
        }
        Strand strand = strands.get(choice.task());
        Operation pending = pending(choice.task());
        if (choice.move() instanceof Move.Fail fail && !CallErrors.accepts(pending, fail.error())) {
            throw Trouble.misfit(
                    journal.steps() + 1,
                    strand.member.name + "'s " + journal.describe(pending) + " cannot fail with " + fail);
        }
        return turns.take(strand, choice);
    }

    /** Returns the step before which a task is stopped, with its paths resolved afresh. */
    public Operation pending(int task) {
        Strand strand = strands.get(task);
        try {
            strand.next = strand.member.process.strands().stream()
                    .filter(next -> next.strand().equals(strand.name))
                    .findFirst()
                    .orElse(strand.next);
            return strand.next.operation();
        } catch (ActorFailure e) {
            throw crashed(strand.member, e);
        }
    }

    static Trouble crashed(Member member, ActorFailure failure) {
        Scratch.stopIfExiting();
        member.outcome = new Outcome.Killed();
        member.live = List.of();
        return member.trouble(Finding.Kind.CRASH, String.valueOf(failure.getMessage()));
    }

    public Trouble trouble(int actor, String problem) {
        return members.get(actor).trouble(Finding.Kind.VIOLATION, problem);
    }

    /** The task of an actor's oldest thread that can move, or else of one that is blocked. It must not have ended. */
    public int taskOf(int actor) {
        numberStrands();
        List<Strand> live = members.get(actor).live;
        return live.stream().filter(Strand::isReady).findFirst().orElse(live.get(0)).task;
    }

    Strand strandOf(int task) {
        return strands.get(task);
    }

    public int actorOf(int task) {
        return strands.get(task).member.index;
    }

    public String nameOf(int task) {
        return strands.get(task).fullName();
    }

    public int stepsTaken(int task) {
        return strands.get(task).stepsTaken;
    }

    public boolean isBlocked(int actor) {
        return members.get(actor).isBlocked();
    }

    public boolean hasEnded(int actor) {
        return members.get(actor).hasEnded();
    }

    public boolean hadFault() {
        return journal.hasCut() || members.stream().anyMatch(member -> member.faulted);
    }

    public List<String> actors() {
        return members.stream().map(member -> member.name).toList();
    }

    public void gap(Gap gap) {
        gaps.add(gap);
    }

    public List<Gap> gaps() {
        return Stream.of(gaps, world.clock().gaps(), world.outside().gaps())
                .flatMap(Collection::stream)
                .toList();
    }

    /** Returns an actor's pending step as a trace would show it, with no result, or null if it has ended. */
    public @Nullable Step preview(int actor) {
        return hasEnded(actor)
                ? null
                : journal.preview(members.get(actor).name, pending(taskOf(actor)), "", Effect.NONE);
    }

    public State state() {
        return state;
    }

    public RecordedTrace trace() {
        List<LockSpan> locks = new ArrayList<>(locksBeforeTheCut);
        locks.addAll(footprints == null ? List.of() : footprints.lockSpans(journal.steps() - 1));
        return journal.trace(actors(), dialect, locks);
    }

    @Override
    public void close() {
        members.forEach(member -> member.process.close());
        if (footprints != null) {
            footprints.close();
        }
    }
}
