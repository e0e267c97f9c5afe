package dev.lockstep.harness.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.trace.Move;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that can happen next.
 *
 * @param choices by task. The first of a task's choices is the one that it takes if nothing else is asked for.
 * @param asleep the tasks that have slept, or wait in a loop, so that a switch away from them is no preemption
 * @param taskNamed finds the task that a schedule means by a name, or gives -1
 * @param uncounted a task whose next step the schedule's dialect does not count
 * @param subjectOf gives the {@link Event.Timing#subject} of a task's next step
 */
public record Offer(
        List<Choice> choices,
        BitSet asleep,
        ToIntFunction<String> taskNamed,
        OptionalInt uncounted,
        IntToLongFunction subjectOf) {
    public static final Offer NONE = new Offer(List.of(), new BitSet(), name -> -1, OptionalInt.empty(), task -> 0);

    public boolean isEmpty() {
        return choices.isEmpty();
    }

    public boolean canMove(int task) {
        return usual(task) != null;
    }

    /** Whether the task can move at once, so that choosing another is a preemption. */
    public boolean canGoOn(int task) {
        return canMove(task) && !asleep.get(task);
    }

    /** Whether the task is in a retry loop, and can take no plain step. */
    public boolean isWaiting(int task) {
        Choice usual = usual(task);
        return asleep.get(task) && (usual == null || usual.move().equals(Move.RETRY));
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

    /** Returns the choice that costs no preemption: the same task if it can go on, else the first. */
    public Choice carryOn(int last) {
        return canGoOn(last) ? requireNonNull(usual(last)) : choices.get(0);
    }

    /** Lets go of the run, which is large. */
    public Offer detached() {
        return new Offer(choices, asleep, NONE.taskNamed, uncounted, NONE.subjectOf);
    }

    public Offer only(List<Choice> some) {
        return new Offer(some, asleep, taskNamed, uncounted, subjectOf);
    }
}
