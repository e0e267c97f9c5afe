package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.run.Ending;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the schedules of one search have shown of its actors. */
final class Tally {
    private final List<String> actors;
    private final Map<String, Map<String, Long>> endings = new LinkedHashMap<>();
    private final Vacuity vacuity;
    private final Set<Modelled> modelled = EnumSet.noneOf(Modelled.class);
    private boolean killModelled;
    private boolean checkedEachStep;

    Tally(List<String> actors) {
        this.actors = actors;
        vacuity = new Vacuity(actors);
        actors.forEach(actor -> endings.put(actor, new TreeMap<>()));
    }

    /** @param counted whether it is one of the search's own schedules, and no repeat or reordering */
    void add(Attempt attempt, boolean counted) {
        killModelled |= attempt.killModelled();
        modelled.addAll(attempt.pacing().modelled());
        checkedEachStep |= attempt.end() != null && attempt.end().checkedEachStep();
        vacuity.add(attempt);
        for (Ending ending : attempt.endings()) {
            Map<String, Long> ways = endings.get(ending.actor());
            if (ways != null && counted) {
                ways.merge(Ending.words(ending.outcome()), 1L, Long::sum);
            }
        }
    }

    List<Gap> neverRan() {
        return vacuity.neverRan();
    }

    boolean hasHopelessActor() {
        return vacuity.hasHopelessActor();
    }

    List<Gap> vacuity() {
        return vacuity.gaps();
    }

    List<Bound> wentOn() {
        return vacuity.wentOn();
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
