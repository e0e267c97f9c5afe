package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.trace.Schedule;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The schedule in {@code -Dlockstep.replay}, which every exploration in the JVM sees. */
public final class RequestedReplay {
    private RequestedReplay() {}

    /** Returns the schedule if it is meant for this plan: by {@code lockstep.exploration}, or else by its actors. */
    public static @Nullable Schedule forPlan(Plan plan, Consumer<String> progress) {
        Schedule schedule = Schedule.parse(System.getProperty("lockstep.replay", ""));
        if (schedule.turns().isEmpty() && schedule.cut() == null) {
            return null;
        }
        String name = System.getProperty("lockstep.exploration", "");
        if (name.isEmpty()
                ? schedule.turns().stream().allMatch(turn -> plan.actors().containsKey(turn.actor()))
                : name.equals(plan.name())) {
            return schedule;
        }
        progress.accept(
                plan.name() + ": lockstep.replay is for other actors or another exploration, so this one runs in full");
        return null;
    }
}
