package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.run.Sensitivity;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.BruteForce;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.TreeSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** One search of a tree under one lens. It may find that a finer lens is needed. */
final class Pass {
    /** Most findings need no finer lens, so some schedules run before the search looks for what this one hides. */
    private static final int SCHEDULES_BEFORE_DOUBT = 32;

    /** Once the lens is known to be too coarse, it is worth only so many steps. */
    private static final int STEPS_IN_VAIN = 1000;

    /** A schedule's last steps are in no prefix, and a long search had better learn early that they differ by chance. */
    private static final int SCHEDULE_TO_REPEAT = 8;

    private final Tools tools;
    private final TreeSearch tree;
    private final Lens lens;
    private final Variations variations;
    private final SpotChecks spotChecks = new SpotChecks();
    private final List<Attempt> unexamined = new ArrayList<>();
    private Lens wished;
    private int count;
    private long steps;

    private boolean triedEveryCombination = true;

    /** What all the passes of a search share. */
    record Tools(Trials trials, Comparison comparison, StallProbes probes, Cuts cuts) {}

    Pass(Tools tools, TreeSearch tree, Lens lens, Variations.Tried tried) {
        variations = new Variations(tried, tools.trials().jobs);
        this.tools = tools;
        this.tree = tree;
        this.lens = lens;
        wished = lens;
    }

    /** Runs the next schedule in the given way. If there is none, it makes the last checks and returns false. */
    boolean advance(BiFunction<Strategy, Lens, Attempt> running) {
        if (!tree.nextSchedule()) {
            examine();
            triedEveryCombination = variations.planCombinations();
            tools.comparison()
                    .run(Stream.concat(variations.take().stream(), spotChecks.plan().stream())
                            .toList());
            return false;
        }
        Attempt attempt = running.apply(tree, lens);
        wished = wished.granting(attempt.pacing().wishes());
        if (!tree.wasRedundant()) {
            unexamined.add(attempt);
            planVariations(attempt);
        }
        if (lens.dialect().powerLoss().isPresent()) {
            // Cuts cost too much to be tried under a lens that is about to be given up.
            lens.giveWayTo(wished);
            tools.cuts().tryIn(attempt);
        }
        steps += attempt.events().size();
        if (++count == SCHEDULE_TO_REPEAT) {
            tools.trials().repeat(attempt);
        }
        if (count % SCHEDULES_BEFORE_DOUBT == 0 || (steps > STEPS_IN_VAIN && !wished.equals(lens))) {
            examine();
        }
        return true;
    }

    private void planVariations(Attempt attempt) {
        if (attempt.end() != null && !(tree instanceof BruteForce)) {
            Rivals rivals = Rivals.in(attempt, attempt.end());
            variations.planEachPair(
                    rivals, tree instanceof BoundedDpor bounded ? bounded.bound() : Plan.Search.UNBOUNDED);
            spotChecks.offer(rivals);
        }
    }

    /** Looks for what the lens hides in the last schedules, and forgets them. */
    private void examine() {
        Lens needed = wished;
        for (Attempt attempt : unexamined) {
            if (!needed.dialect().equals(lens.dialect())) {
                // Its schedules will have other steps, and be probed again.
                break;
            }
            // Once a stall is known to matter, the search is more likely to find something than further probes are.
            needed = needed.watched().contains(Sensitivity.ANY)
                            && !lens.watched().contains(Sensitivity.ANY)
                    ? needed
                    : tools.probes().probe(attempt, needed);
        }
        lens.giveWayTo(needed);
        unexamined.clear();
        tools.comparison().run(variations.take());
    }

    boolean triedEveryCombination() {
        return triedEveryCombination;
    }
}
