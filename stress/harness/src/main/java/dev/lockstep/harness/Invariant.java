package dev.lockstep.harness;

/** A check that runs in the test's own JVM, and fails by throwing. It must not change the root. */
@FunctionalInterface
public interface Invariant {
    /** Throws if the state is wrong. */
    void check(State state) throws Exception;
}
