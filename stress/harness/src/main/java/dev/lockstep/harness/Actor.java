package dev.lockstep.harness;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.trace.Move;

/**
 * A process on a {@link Stage}. It is stopped before a step, and moves only when told to.
 *
 * @param <T> its result
 */
public final class Actor<T> {
    private final Stage stage;
    private final Run run;
    private final int index;
    private final String name;

    Actor(Stage stage, Run run, int index, String name) {
        this.stage = stage;
        this.run = run;
        this.index = index;
        this.name = name;
    }

    /** Takes the pending step. A blocked actor tries its lock again. */
    public Step step() {
        return take(Move.STEP);
    }

    /** Takes the pending step, and makes it fail. */
    public Step failNext(IoError error) {
        return take(new Move.Fail(error));
    }

    /** Sends SIGKILL before the pending step, and returns once the process is gone. */
    public void kill() {
        take(Move.KILL);
    }

    /** Runs until the pending step matches, which it may do already. Fails if the actor ends or blocks first. */
    public Actor<T> runUntil(StepMatcher matcher) {
        stage.catchUp();
        long earlier = stage.countedSteps().stream()
                .filter(step -> step.actor().equals(name) && matcher.matches(step.op(), step.path(), step.target()))
                .count();
        while (true) {
            Step next = run.preview(index);
            if (next == null) {
                throw stuck("ended without reaching " + matcher);
            }
            if (matcher.matches(next.op(), next.path(), next.target())) {
                if (matcher.accepts(earlier)) {
                    return this;
                }
                earlier++;
            }
            advance("reach " + matcher);
        }
    }

    /** Runs until a matching step has been taken, and returns that step. */
    public Step runThrough(StepMatcher matcher) {
        return runUntil(matcher).step();
    }

    /** Runs until the actor waits for a lock. Fails if it ends first. */
    public Actor<T> runUntilBlocked() {
        while (!isBlocked()) {
            if (hasEnded()) {
                throw stuck("ended without blocking");
            }
            step();
        }
        return this;
    }

    /** Runs to the end and returns how the actor ended, which may be with an exception. Fails if it blocks. */
    public Outcome runToOutcome() {
        while (!hasEnded()) {
            advance("finish");
        }
        return outcome();
    }

    /** Runs to the end. Fails if the actor blocks, throws or was killed. */
    public void runToExit() {
        Outcome outcome = runToOutcome();
        if (outcome instanceof Outcome.Threw || outcome instanceof Outcome.Killed) {
            throw stuck("did not return");
        }
    }

    /** Runs to the end and returns the result, which is null if the program's was. Fails as {@link #runToExit} does. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public T finish() {
        runToExit();
        return (T) (outcome() instanceof Outcome.Returned returned ? returned.value() : outcome());
    }

    /** Returns whether the actor's last step found a lock taken that no actor has released since. */
    public boolean isBlocked() {
        return run.isBlocked(index);
    }

    /** Returns whether the actor has exited or been killed. */
    public boolean hasEnded() {
        return run.hasEnded(index);
    }

    /** Returns how the actor ended, or that it has not. */
    public Outcome outcome() {
        return run.state().outcome(name);
    }

    private Step take(Move move) {
        stage.catchUp();
        if (hasEnded()) {
            throw stuck("has no step left");
        }
        return stage.takeCounted(new Choice(run.taskOf(index), move));
    }

    private void advance(String goal) {
        step();
        if (isBlocked()) {
            throw stuck("is blocked, and cannot " + goal);
        }
    }

    private AssertionError stuck(String problem) {
        return stage.explain(run.trouble(index, problem));
    }

    @Override
    public String toString() {
        return name;
    }
}
