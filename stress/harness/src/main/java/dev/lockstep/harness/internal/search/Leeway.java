package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.run.Event;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which steps of a schedule change places in an equivalent one that keeps within a preemption bound. In doubt a switch
 * counts as free, and if there are too many orders to walk, all steps do.
 */
public final class Leeway {
    private static final int EFFORT_FOR_EACH_STEP = 2000;
    private static final int MOST_TURNS = 200;

    private final Causality schedule;
    private final List<List<Integer>> stepsOf;

    /** By two tasks, and how many steps the first has taken: the most that the second can have taken by then. */
    private final int[][][] leads;

    private final Map<List<Integer>, Boolean> known = new HashMap<>();
    private long effortLeft;
    private final boolean isWhollyWalked;

    public Leeway(Causality schedule, int bound) {
        this.schedule = schedule;
        int tasks = schedule.tasks();
        stepsOf = Orders.byTask(schedule);
        leads = new int[tasks][][];
        Arrays.setAll(leads, task -> new int[tasks][stepsOf.get(task).size() + 1]);
        effortLeft = (long) EFFORT_FOR_EACH_STEP * schedule.size();
        isWhollyWalked = anotherFinishes(new int[tasks], -1, bound, 0) && effortLeft > 0;
        Stream.of(leads).flatMap(Stream::of).forEach(lead -> {
            for (int count = 1; count < lead.length; count++) {
                lead[count] = Math.max(lead[count], lead[count - 1]);
            }
        });
    }

    /** Takes two steps that do not need each other. */
    public boolean canSwap(int earlier, int later) {
        return !isWhollyWalked || leads[schedule.task(earlier)][schedule.task(later)][nth(earlier)] > nth(later);
    }

    /** A step's index among those of its task. */
    private int nth(int step) {
        return Collections.binarySearch(stepsOf.get(schedule.task(step)), step);
    }

    /** Returns whether the schedule can be ended from here, after a switch away from the last task. */
    private boolean anotherFinishes(int[] taken, int last, int preemptions, int turns) {
        boolean finishes = false;
        for (int task = 0; task < taken.length; task++) {
            if (task != last && isReady(taken, task)) {
                List<Integer> key = IntStream.concat(Arrays.stream(taken), IntStream.of(task, preemptions))
                        .boxed()
                        .toList();
                if (!known.containsKey(key)) {
                    known.put(key, turnFinishes(taken.clone(), task, preemptions, turns + 1));
                }
                finishes |= known.getOrDefault(key, false);
                effortLeft -= key.size();
            }
        }
        return finishes;
    }

    /** Tries each length of the task's turn. */
    private boolean turnFinishes(int[] taken, int task, int preemptions, int turns) {
        boolean finishes = false;
        effortLeft = turns > MOST_TURNS ? 0 : effortLeft;
        while (effortLeft-- > 0 && isReady(taken, task)) {
            int left = preemptions - (canBeLeftFreely(task, ++taken[task]) ? 0 : 1);
            if (left >= 0
                    && (Arrays.stream(taken).sum() == schedule.size() || anotherFinishes(taken, task, left, turns))) {
                finishes = true;
                for (int other = 0; other < taken.length; other++) {
                    leads[other][task][taken[other]] = Math.max(leads[other][task][taken[other]], taken[task]);
                }
            }
        }
        return finishes;
    }

    /** An exit may be held back, for an actor that is to stay alive. */
    private boolean canBeLeftFreely(int task, int taken) {
        List<Integer> steps = stepsOf.get(task);
        if (taken == steps.size()
                || !schedule.event(steps.get(taken - 1)).enabledAfter().get(task)) {
            return true;
        }
        Event next = schedule.event(steps.get(taken));
        return next.timing().afterSleep() || next.step().op() == Op.EXIT;
    }

    private boolean isReady(int[] taken, int task) {
        return Orders.canStep(schedule, task, each -> taken[each], stepsOf);
    }
}
