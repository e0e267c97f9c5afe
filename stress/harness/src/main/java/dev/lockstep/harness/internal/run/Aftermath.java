package dev.lockstep.harness.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.driver.Peek;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.footprint.Marks;
import dev.lockstep.internal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What can be said of a run once no actor can move. */
public final class Aftermath {
    private static final int LAST_LINES = 3;

    private final Run run;

    public Aftermath(Run run) {
        this.run = run;
    }

    /**
     * Fails if an actor is left, which is then blocked. The harness has only inferred that, so each tries once more.
     *
     * @return false if one of them got its lock, which ends the schedule with a gap
     */
    public boolean checkNoDeadlock() {
        run.isOver = true;
        List<Member> left =
                run.members.stream().filter(member -> !member.hasEnded()).toList();
        for (Member member : left) {
            if (!member.live.stream().allMatch(strand -> run.staying.holds(strand) || isStillStuck(strand))) {
                run.gap(new Gap(Gap.Kind.UNMODELLED, member.name, "waited for a lock that was released with no step"));
                return false;
            }
        }
        if (!left.stream().allMatch(member -> member.live.stream().allMatch(run.staying::holds))) {
            throw new Trouble(
                    Finding.Kind.DEADLOCK,
                    left.stream()
                            .map(member -> member.name
                                    + (member.live.stream().allMatch(run.staying::holds)
                                            ? " stays alive"
                                            : (member.isBlocked() ? " waits at " : " retries for ever, last at ")
                                                    + member.lastStep))
                            .collect(Collectors.joining(", ", "Deadlock: ", "")));
        }
        return true;
    }

    private static boolean isStillStuck(Strand strand) {
        try {
            strand.member.process.turnTo(strand.name, 0, false);
            return strand.waiting || strand.member.process.grant().equals(StepResult.BLOCKED);
        } catch (ActorFailure afterItGotTheLock) {
            return false;
        }
    }

    /** A search in which every actor throws at once would otherwise pass. */
    public void checkExceptionsWereSeen() {
        for (Member member : run.members) {
            if (member.outcome instanceof Outcome.Threw && !member.outcomeSeen && !member.faulted) {
                throw member.trouble(Finding.Kind.VIOLATION, "threw, and no invariant looked at its outcome");
            }
        }
    }

    /** Whatever sets a file's time next, such as a check, comes after every step so far. */
    public void letTimePass() {
        run.world.clock().letTimePass();
    }

    /** Call it once the run is over, however it has ended. */
    public Pacing pacing() {
        Set<Modelled> modelled = new HashSet<>(run.modelled);
        if (run.footprints().hasSharedMaps()) {
            modelled.add(Modelled.MAPS);
        }
        if (marks().showedTimesOfTwoActors()) {
            modelled.add(Modelled.DISTINCT_TIMES);
        }
        run.wishes.options.addAll(run.footprints().needs());
        if (run.world
                .outside()
                .metAtANewFolderIn(requireNonNull(run.state().root().getParent()))) {
            run.wishes.options.add(Dialect.Option.FOLDERS);
        }
        Member longest = run.members.stream()
                .max(Comparator.comparingLong(member -> member.heldUp))
                .orElse(null);
        return new Pacing(
                modelled,
                run.wishes,
                run.members.stream()
                        .filter(member -> !member.process.keepsVirtualTime())
                        .map(member -> member.name)
                        .toList(),
                run.members.stream()
                        .filter(member -> member.startWasTimely)
                        .map(member -> member.name)
                        .toList(),
                longest == null ? "" : longest.name,
                Duration.ofNanos(longest == null ? 0 : longest.heldUp));
    }

    public boolean killModelled() {
        return run.killModelled;
    }

    public void audit() {
        run.footprints().audit();
    }

    /** Call it before any check, which may change the root. */
    public Aspects aspects(List<Event> events, Peek peek) {
        Aspects aspects = new Aspects();
        run.footprints().describeFiles(aspects, peek);
        if (run.modelled.contains(Modelled.THREADS)) {
            // Only what threads share in memory can make these differ between equivalent orders.
            aspects.putFilesIn(
                    run.state().out(),
                    "$LOCKSTEP_OUT",
                    name -> !run.world.outside().isOutput(name),
                    peek);
        }
        Map<Integer, Long> byTask = new HashMap<>();
        BitSet rereads = Rereads.among(events);
        IntStream.range(0, events.size())
                .filter(index -> !rereads.get(index))
                .mapToObj(events::get)
                .forEach(event -> byTask.merge(event.task(), event.trait(), Footprint::key));
        long[] steps = new long[run.members.size()];
        byTask.forEach((task, hash) -> steps[run.actorOf(task)] += hash);
        List<Note> notes = run.trace().notes();
        String scratch = String.valueOf(run.state().root().getParent());
        for (int task = 0; task < steps.length; task++) {
            Member member = run.members.get(task);
            List<String> noted = notes.stream()
                    .filter(note -> note.actor().equals(member.name))
                    .map(Note::text)
                    .toList();
            aspects.put("notes", member.name, task, noted.hashCode());
            aspects.put(
                    "result",
                    member.name,
                    task,
                    member.outcome.toString().replace(scratch, "").hashCode());
            aspects.putSteps(member.name, task, steps[task]);
        }
        return aspects;
    }

    public Set<Mark> seenByActors() {
        return marks().seenByActors(actor -> run.members.get(actor).process.mayHaveReadTimes());
    }

    public Marks marks() {
        return run.footprints().marks();
    }

    /** For a finding. Java actors that have all returned need no words. */
    public List<String> lastWords() {
        if (run.members.stream()
                .noneMatch(member ->
                        member.outcome instanceof Outcome.Exited || member.outcome instanceof Outcome.Threw)) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        for (Member member : run.members) {
            lines.add(member.name + ": " + Ending.words(member.outcome));
            List<String> errors = (member.outcome instanceof Outcome.Threw threw
                            ? String.valueOf(threw.exception().getMessage())
                            : member.outcome instanceof Outcome.Returned ? "" : member.process.stderr())
                    .replace(run.state().root() + "/", "")
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            errors.stream()
                    .skip(Math.max(0, errors.size() - LAST_LINES))
                    .forEach(line -> lines.add("    " + Terminal.oneLine(line)));
        }
        return lines;
    }

    public List<Ending> endings() {
        return run.members.stream()
                .map(member -> new Ending(
                        member.name,
                        member.outcome,
                        member.faulted,
                        member.process.couldNotRun().orElse(null)))
                .toList();
    }
}
