package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.search.BoundedDpor;

/**
 * Raises a preemption bound step by step, beside a search that has none (Musuvathi and Qadeer, "Iterative Context
 * Bounding", PLDI 2007). Simple bugs then come early, and a search that runs out of time has still covered something. It
 * gets one schedule in five up to one preemption, and few after that, since a search that can be exhausted gains nothing by it.
 */
final class Ladder {
    static final int NONE = -1;

    private static final int SCHEDULES_BEFORE_THE_FIRST = 8;
    private static final int SCHEDULES_FOR_EACH = 4;
    private static final int SCHEDULES_FOR_EACH_LATER = 32;

    private final Pass.Tools tools;
    private final Lens lens;
    private final Variations.Tried tried;
    private final Progress progress;
    private Pass rung;
    private int finished = NONE;
    private int schedulesBeside;

    Ladder(Pass.Tools tools, Lens lens, Variations.Tried tried, Progress progress) {
        this.tried = tried;
        this.tools = tools;
        this.lens = lens;
        this.progress = progress;
        rung = new Pass(tools, new BoundedDpor(0), lens, tried);
    }

    /** Call it after each schedule of the other search. */
    void climb() {
        if (++schedulesBeside >= SCHEDULES_BEFORE_THE_FIRST
                && schedulesBeside % (finished < 1 ? SCHEDULES_FOR_EACH : SCHEDULES_FOR_EACH_LATER) == 0
                && !rung.advance(tools.trials()::run)) {
            progress.finished(++finished);
            rung = new Pass(tools, new BoundedDpor(finished + 1), lens, tried);
        }
    }

    int finished() {
        return finished;
    }
}
