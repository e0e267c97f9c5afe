package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.run.Ending;
import dev.lockstep.harness.internal.run.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out whether the actors of a search did anything that could have raced. */
final class Vacuity {
    private final Map<String, Doings> byActor = new LinkedHashMap<>();

    /** What one actor has done in any schedule. */
    private static final class Doings {
        boolean touchedRoot;
        boolean changedAFile;
        boolean succeeded;
        boolean ran;

        /** It failed with no message, as {@code test} does, or it met another actor, so its failure may be an answer. */
        boolean mayHaveAnswered;

        @Nullable
        String complaint;

        String lastError = "";

        boolean neverRan() {
            return complaint != null && !ran && !(succeeded && changedAFile);
        }

        boolean onlyFailed() {
            return !succeeded && !changedAFile && !mayHaveAnswered;
        }
    }

    Vacuity(List<String> actors) {
        actors.forEach(actor -> byActor.put(actor, new Doings()));
    }

    void add(Attempt attempt) {
        for (Event event : attempt.events()) {
            Doings actor = byActor.get(event.step().actor());
            if (actor != null) {
                actor.changedAFile |= event.step().changedDisk();
                actor.touchedRoot |=
                        event.step().op() != Op.PAUSE && !event.step().path().isEmpty();
            }
        }
        for (Ending ending : attempt.endings()) {
            Doings actor = byActor.get(ending.actor());
            if (actor != null) {
                add(actor, ending, attempt.events());
            }
        }
    }

    private static void add(Doings actor, Ending ending, List<Event> events) {
        Outcome outcome = ending.outcome();
        actor.succeeded |= ending.succeeded();
        if (ending.couldNotRun() != null && actor.complaint == null) {
            actor.complaint = ending.couldNotRun();
        }
        if (outcome instanceof Outcome.Exited exited && !ending.faulted()) {
            actor.ran |= ending.couldNotRun() == null;
            if (actor.onlyFailed()) {
                actor.lastError = exited.stderr()
                        .strip()
                        .lines()
                        .reduce((earlier, later) -> later)
                        .orElse("");
                actor.mayHaveAnswered = actor.lastError.isEmpty() || metAnother(ending.actor(), events);
            }
        }
    }

    private static boolean metAnother(String actor, List<Event> events) {
        List<Event> others = events.stream()
                .filter(event -> !event.step().actor().equals(actor))
                .toList();
        return events.stream()
                .filter(event -> event.step().actor().equals(actor))
                .anyMatch(
                        own -> others.stream().anyMatch(other -> own.footprint().conflictsWith(other.footprint())));
    }

    List<Gap> neverRan() {
        List<Gap> gaps = new ArrayList<>();
        byActor.forEach((name, actor) -> {
            if (actor.complaint != null && actor.neverRan()) {
                gaps.add(new Gap(Gap.Kind.NEVER_RAN, name, actor.complaint));
            }
        });
        return gaps;
    }

    /** The actors that lacked a command in every schedule, and did some work all the same. */
    List<Bound> wentOn() {
        List<Bound> bounds = new ArrayList<>();
        byActor.forEach((name, actor) -> {
            if (actor.complaint != null && !actor.ran && !actor.neverRan()) {
                bounds.add(new Bound.WentOn(name, actor.complaint));
            }
        });
        return bounds;
    }

    /** An actor that fails before it looks at the root fails in every order. */
    boolean hasHopelessActor() {
        return byActor.values().stream().anyMatch(actor -> actor.neverRan() && !actor.touchedRoot);
    }

    List<Gap> gaps() {
        List<Gap> gaps = new ArrayList<>();
        boolean anySucceeded = byActor.values().stream().anyMatch(actor -> actor.succeeded);
        byActor.forEach((name, actor) -> {
            if (!actor.touchedRoot) {
                gaps.add(new Gap(Gap.Kind.IDLE_ACTOR, name, ""));
            } else if (anySucceeded && actor.onlyFailed() && !actor.lastError.isEmpty()) {
                gaps.add(new Gap(Gap.Kind.VACUOUS, name, actor.lastError));
            }
        });
        if (!anySucceeded) {
            gaps.add(Gap.of(Gap.Kind.VACUOUS));
        }
        return gaps;
    }
}
