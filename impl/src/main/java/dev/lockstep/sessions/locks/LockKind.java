package dev.lockstep.sessions.locks;

/** What a lock is for. Its owners' conventions decide how each platform opens it. */
public enum LockKind {
    /** Zero's {@code lease.lock}, which prune deletes while it holds it. */
    LEASE,
    /** Zero's {@code session.lock}. */
    WRITE,
    /** jp's lock on a conversation. */
    CONVERSATION,
    /** A lock on a directory, which leaves no file behind. The path may be a link. */
    DIRECTORY
}
