package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Rereads;
import dev.lockstep.harness.internal.trace.Move;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the steps before which a stall matters, since trying one before every step in every order would cost too much. */
final class StallProbes {
    private final Trials trials;

    /** Each two steps that a task has taken in a row, with what they met. A schedule with no new pair is not probed. */
    private final Set<Long> pairsProbed = new HashSet<>();

    private final Set<Long> kindsProbed = new HashSet<>();

    private final StallProbe.Lessons lessons = new StallProbe.Lessons(new HashSet<>(), new HashSet<>());

    StallProbes(Trials trials) {
        this.trials = trials;
    }

    /** Returns the lens that a search needs, by what this schedule shows. */
    Lens probe(Attempt attempt, Lens known) {
        Lens lens = known;
        Attempt.End end = attempt.end();
        boolean hasStalled =
                attempt.events().stream().anyMatch(event -> event.choice().move() instanceof Move.Stall);
        if (end == null || hasStalled || !attempt.pacing().modelled().contains(Modelled.STALLS)) {

            return lens;
        }

        for (String actor : attempt.trace().actors()) {
            Set<Long> pairs = pairsOf(attempt, actor);
            if (!pairsProbed.containsAll(pairs)) {
                // The first schedule in which an actor takes some kind of step with some result.
                boolean thorough = kindsProbed.addAll(attempt.events().stream()
                        .filter(event -> event.step().actor().equals(actor))
                        .map(Behaviour::kindOf)
                        .toList());
                lens = new StallProbe(trials, attempt, end, actor, lens, lessons).run(thorough);
                pairsProbed.addAll(pairs);
            }
        }
        return lens;
    }

    private static Set<Long> pairsOf(Attempt attempt, String actor) {
        Set<Long> pairs = new HashSet<>();
        List<Event> own = attempt.events().stream()
                .filter(event -> event.step().actor().equals(actor))
                .toList();
        // With a clock, what a file holds may be a time to compare it with.
        boolean hasAClock = attempt.pacing().timelyStarters().contains(actor)
                || own.stream().anyMatch(event -> event.timing().timely());
        Map<Integer, Long> previous = new HashMap<>();
        BitSet rereads = Rereads.among(own);
        for (int index = 0; index < own.size(); index++) {
            Event event = own.get(index);
            // To leave out a look that finds a file changed is no longer harmless.
            long met = rereads.get(index) ? ~event.trait() : event.trait();
            long step = Footprint.key(Behaviour.kindOf(event), hasAClock ? met : 0);
            pairs.add(Footprint.key(previous.getOrDefault(event.task(), 0L), step));
            previous.put(event.task(), step);
        }
        return pairs;
    }
}
