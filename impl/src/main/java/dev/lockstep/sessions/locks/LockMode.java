package dev.lockstep.sessions.locks;

/** Whether others may hold a lock at the same time. */
public enum LockMode {
    SHARED,
    EXCLUSIVE
}
