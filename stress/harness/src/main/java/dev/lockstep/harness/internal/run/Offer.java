package dev.lockstep.harness.internal.run;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * All that can happen next.
 *
 * @param choices by task. The first of a task's choices is the one that it takes if nothing else is asked for.
 * @param uncounted a task whose next step the schedule's dialect does not count
 */
public record Offer(List<Choice> choices, OptionalInt uncounted) {
    public boolean isEmpty() {
        return choices.isEmpty();
    }

    public boolean canMove(int task) {
        return usual(task) != null;
    }

    public @Nullable Choice usual(int task) {
        for (Choice choice : choices) {
            if (choice.task() == task) {
                return choice;
            }
        }
        return null;
    }

    public BitSet tasks() {
        BitSet tasks = new BitSet();
        choices.forEach(choice -> tasks.set(choice.task()));
        return tasks;
    }

    /** Returns the choice that costs no preemption: the same task if it can move, else the first. */
    public Choice carryOn(int last) {
        return Objects.requireNonNullElse(usual(last), choices.get(0));
    }
}
