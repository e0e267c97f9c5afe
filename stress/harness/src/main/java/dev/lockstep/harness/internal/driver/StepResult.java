package dev.lockstep.harness.internal.driver;

/**
 * What a step did.
 *
 * @param text what the trace shows: "ok", "busy", "ENOENT". It must be the same in each replay.
 * @param tookEffect false if the step failed and so changed nothing
 * @param handle names the file that {@code OPEN} or {@code CREATE} opened; unique among the actor's open files
 */
public record StepResult(String text, boolean tookEffect, long handle) {
    public static final StepResult OK = new StepResult("ok", true, Operation.NO_HANDLE);

    /** A lock that would not wait was refused. */
    public static final StepResult BUSY = failed("busy");

    /** A lock that would wait was refused. */
    public static final StepResult BLOCKED = failed("blocked");

    /** An injected {@code ENOSPC} let part of a write through. */
    public static final StepResult SHORT_WRITE =
            new StepResult("ENOSPC after a short write", true, Operation.NO_HANDLE);

    public static StepResult opened(long handle) {
        return new StepResult("ok", true, handle);
    }

    public static StepResult failed(String errno) {
        return new StepResult(errno, false, Operation.NO_HANDLE);
    }
}
