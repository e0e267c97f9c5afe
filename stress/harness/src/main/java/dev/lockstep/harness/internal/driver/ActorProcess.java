package dev.lockstep.harness.internal.driver;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Outcome;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A started actor, which is stopped before a step or has ended. Any call may throw {@link ActorFailure}.
 *
 * <p>An actor's last step should be {@code EXIT}. If it ends without one, the step that it took last is taken to have
 * released its locks.
 */
public interface ActorProcess extends AutoCloseable {
    /**
     * Waits until the actor is stopped before a step and returns that step, or null once the actor has ended. It is
     * called again just before each grant, so a driver may resolve the paths afresh.
     */
    @Nullable
    Operation pending();

    /**
     * Lets the pending step run. A lock that would wait is only tried: if it is taken, the result is {@link
     * StepResult#BLOCKED} and the same step stays pending. The harness knows when to try it again.
     */
    StepResult grant();

    /** Is {@link #grant} for a step that {@link Operation.Flag#GUARDS}, with that guard turned off. */
    default StepResult grantUnguarded() {
        throw new IllegalStateException("This driver offers no step that guards");
    }

    /** Makes the pending step fail with an error that {@link CallErrors#accepts}. */
    StepResult fail(IoError error);

    /** Answers the pending lock with {@code EDEADLK}. The kernel cannot, since no actor really waits in it. */
    StepResult refuseDeadlock();

    /** Is {@link #pending} for an actor whose threads or processes may be at several steps. It is empty at the end. */
    default List<Pending> strands() {
        Operation next = pending();
        return next == null ? List.of() : List.of(new Pending(Pending.FIRST_STRAND, next, 0, false, false));
    }

    /**
     * Says whose step is taken next. Otherwise it is the oldest thread's.
     *
     * @param horizon how far the step may let time run, if it is that of the timers
     * @param stalled whether time has just jumped, so that every timer which is due fires
     */
    default void turnTo(String strand, long horizon, boolean stalled) {}

    /** Lets the timers of an actor that is blocked run up to this time. Returns false if it has none left. */
    default boolean idleUntil(long time) {
        return false;
    }

    /** Whether the actor's clocks and sleeps are those of the {@link VirtualClock}. */
    default boolean keepsVirtualTime() {
        return false;
    }

    /** Returns what the actor has done since the last step. */
    default Stretch stretch() {
        return Stretch.UNEVENTFUL;
    }

    /** Whether the actor's JVM has put off a library's shutdown hook until its own end. */
    default boolean putOffAHook() {
        return false;
    }

    /** Whether the actor has slept or read a clock in real time. */
    default boolean usedRealTime() {
        return false;
    }

    /** Whether the actor has come to a close that is a step only if the dialect {@link Dialect#countsIdleCloses}. */
    default boolean metIdleClose() {
        return false;
    }

    /** Returns the file and line that take the step whose turn it is, or nothing if they are not known. */
    default String source() {
        return "";
    }

    /** Describes the last step. It has data and a program only in a run that names sources. */
    default Glimpse glimpse() {
        return Glimpse.NONE;
    }

    /** Says what the steps from now on mean. */
    default void speak(Dialect dialect) {}

    /** Kills the actor before its pending step, and returns once its locks are free. */
    void kill();

    /** What the actor has written to its output since its last step began. */
    default String printedSinceStep() {
        return "";
    }

    /** Removes that from the output of an actor that has been killed. */
    default void takeBackOutput() {}

    /** Returns how the actor ended. Called only after {@link #pending} has returned null. */
    Outcome outcome();

    /** Returns, once each, the notes that the actor has made. */
    default List<String> takeNotes() {
        return List.of();
    }

    /** Returns, once each, what the actor did that no step describes. A search is then not exhaustive. */
    default List<String> takeUnmodelled() {
        return List.of();
    }

    /** Returns false if the actor has surely not used the times in the attributes that it has read. */
    default boolean mayHaveReadTimes() {
        return true;
    }

    /** Returns, once the actor has ended, the shell's complaint if it could not run a command. */
    default Optional<String> couldNotRun() {
        return Optional.empty();
    }

    /** Returns whether {@link #kill} only imitates a SIGKILL. */
    default boolean modelsKill() {
        return false;
    }

    /** Returns the end of what the actor has written to standard error, for a failure message. */
    String stderr();

    /** Ends the actor wherever it is, and leaves no process or lock of it. Never throws. */
    @Override
    void close();
}
