package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.run.Ending;
import dev.lockstep.harness.internal.run.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the schedules of one search have shown of its actors: the vacuity check. */
final class Tally {
    private final List<String> actors;
    private final Map<String, Map<String, Long>> endings = new LinkedHashMap<>();
    private final Set<String> touchedRoot = new HashSet<>();
    private final Set<String> ran = new HashSet<>();
    private final Map<String, String> complaints = new HashMap<>();
    private final Set<Modelled> modelled = EnumSet.noneOf(Modelled.class);
    private boolean changedSomething;
    private boolean succeeded;
    private boolean killModelled;
    private boolean checkedEachStep;

    Tally(List<String> actors) {
        this.actors = actors;
        actors.forEach(actor -> endings.put(actor, new TreeMap<>()));
    }

    /** @param counted whether it is one of the search's own schedules, and no repeat or reordering */
    void add(Attempt attempt, boolean counted) {
        killModelled |= attempt.killModelled();
        modelled.addAll(attempt.pacing().modelled());
        checkedEachStep |= attempt.end() != null && attempt.end().checkedEachStep();
        for (Event event : attempt.events()) {
            Step step = event.step();
            changedSomething |= step.changedDisk();
            if (step.op() != Op.PAUSE && !step.path().isEmpty()) {
                touchedRoot.add(step.actor());
            }
        }
        for (Ending ending : attempt.endings()) {
            Map<String, Long> ways = endings.get(ending.actor());
            if (ways != null) {
                add(ending);
                if (counted) {
                    ways.merge(how(ending.outcome()), 1L, Long::sum);
                }
            }
        }
    }

    private void add(Ending ending) {
        Outcome outcome = ending.outcome();
        succeeded |=
                outcome instanceof Outcome.Returned || (outcome instanceof Outcome.Exited exited && exited.code() == 0);
        if (ending.couldNotRun() != null) {
            complaints.putIfAbsent(ending.actor(), ending.couldNotRun());
        } else if (outcome instanceof Outcome.Exited && !ending.faulted()) {
            ran.add(ending.actor());
        }
    }

    private static String how(Outcome outcome) {
        if (outcome instanceof Outcome.Exited exited) {
            return "exit " + exited.code();
        } else if (outcome instanceof Outcome.Threw threw) {
            return "threw " + threw.exception().getClass().getSimpleName();
        } else if (outcome instanceof Outcome.Returned) {
            return "returned";
        }
        return outcome instanceof Outcome.Killed ? "killed" : "unfinished";
    }

    List<Gap> neverRan() {
        return actors.stream()
                .filter(actor -> complaints.containsKey(actor) && !ran.contains(actor))
                .map(actor -> new Gap(Gap.Kind.NEVER_RAN, actor, requireNonNull(complaints.get(actor))))
                .toList();
    }

    /** An actor that fails before it looks at the root fails in every order. */
    boolean hasHopelessActor() {
        return neverRan().stream().anyMatch(gap -> !touchedRoot.contains(gap.actor()));
    }

    List<Gap> vacuity() {
        List<Gap> gaps = new ArrayList<>();
        actors.stream()
                .filter(actor -> !touchedRoot.contains(actor))
                .forEach(actor -> gaps.add(new Gap(Gap.Kind.IDLE_ACTOR, actor, "")));
        if (!succeeded && !changedSomething) {
            gaps.add(Gap.of(Gap.Kind.VACUOUS));
        }
        return gaps;
    }

    Map<String, Map<String, Long>> endings() {
        return endings;
    }

    Set<Modelled> modelled() {
        return modelled;
    }

    boolean killModelled() {
        return killModelled;
    }

    /** Whether an invariant that looks after each step had states to miss. */
    boolean hadStatesOnTheWay() {
        return checkedEachStep && actors.size() > 1;
    }
}
