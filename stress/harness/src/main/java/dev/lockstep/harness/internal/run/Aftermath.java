package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.footprint.Marks;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What can be said of a run once no actor can move. */
public final class Aftermath {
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
        List<Member> left =
                run.members.stream().filter(member -> !member.hasEnded()).toList();
        for (Member member : left) {
            if (!isStillBlocked(member)) {
                run.gap(new Gap(Gap.Kind.UNMODELLED, member.name, "waited for a lock that was released with no step"));
                return false;
            }
        }
        if (!left.isEmpty()) {
            throw new Trouble(
                    Finding.Kind.DEADLOCK,
                    left.stream()
                            .map(member -> member.name + " waits at " + member.lastStep)
                            .collect(Collectors.joining(", ", "Deadlock: ", "")));
        }
        return true;
    }

    private static boolean isStillBlocked(Member member) {
        try {
            return member.process.grant().equals(StepResult.BLOCKED);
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

    public void audit() {
        run.footprints().audit();
    }

    /** Call it before any check, which may change the root. */
    public Aspects aspects(List<Event> events) {
        Aspects aspects = new Aspects();
        run.footprints().describeFiles(aspects);
        long[] steps = new long[run.members.size()];
        events.forEach(event -> steps[event.task()] = Footprint.key(steps[event.task()], event.trait()));
        List<Note> notes = run.trace().notes();
        for (int task = 0; task < steps.length; task++) {
            Member member = run.members.get(task);
            List<String> noted = notes.stream()
                    .filter(note -> note.actor().equals(member.name))
                    .map(Note::text)
                    .toList();
            aspects.put("notes", member.name, task, noted.hashCode());
            aspects.put("result", member.name, task, member.outcome.toString().hashCode());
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
