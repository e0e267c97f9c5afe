package dev.lockstep.harness.internal.driver;

import java.util.List;

/**
 * What a step did.
 *
 * @param text what the trace shows: "ok", "busy", "ENOENT". It must be the same in each replay.
 * @param tookEffect false if the step failed and so changed nothing
 * @param handle names the file that the step opened or ran; unique among the actor's open files
 * @param interpreters the other files that the kernel looked for in order to run a program
 * @param arrivals the files that the actor had open before this step brought them into the root
 * @param reachedAt leads to a file that the step made with no name, for as long as its descriptor lasts
 */
public record StepResult(
        String text,
        boolean tookEffect,
        long handle,
        List<String> interpreters,
        List<Arrival> arrivals,
        String reachedAt) {
    public static final StepResult OK = opened(Operation.NO_HANDLE);

    /** A lock that would not wait was refused. */
    public static final StepResult BUSY = failed("busy");

    /** A lock that would wait was refused. */
    public static final StepResult BLOCKED = failed("blocked");

    /** A lock was refused because its holder waits, in the end, for the one who asked. */
    public static final StepResult WOULD_DEADLOCK = failed("EDEADLK");

    /** An injected {@code ENOSPC} let part of a write through. */
    public static final StepResult SHORT_WRITE =
            new StepResult("ENOSPC after a short write", true, Operation.NO_HANDLE);

    /**
     * An open file that is watched from now on.
     *
     * @param locks the steps that would have taken the locks which it holds
     */
    public record Arrival(long handle, String path, boolean writable, List<Operation> locks) {}

    public StepResult(String text, boolean tookEffect, long handle) {
        this(text, tookEffect, handle, List.of(), List.of(), "");
    }

    public static StepResult opened(long handle) {
        return new StepResult("ok", true, handle);
    }

    public static StepResult failed(String errno) {
        return new StepResult(errno, false, Operation.NO_HANDLE);
    }

    public StepResult withInterpreters(List<String> paths) {
        return new StepResult(text, tookEffect, handle, paths, arrivals, reachedAt);
    }

    public StepResult withArrivals(List<Arrival> files) {
        return new StepResult(text, tookEffect, handle, interpreters, files, reachedAt);
    }

    /** The same, of a step whose guard was turned off. */
    public StepResult unguarded() {
        return text.equals(OK.text)
                ? new StepResult("guard off", tookEffect, handle, interpreters, arrivals, reachedAt)
                : this;
    }

    public StepResult reachedAt(String path) {
        return new StepResult(text, tookEffect, handle, interpreters, arrivals, path);
    }
}
