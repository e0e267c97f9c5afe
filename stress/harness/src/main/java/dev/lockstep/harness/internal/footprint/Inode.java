package dev.lockstep.harness.internal.footprint;

/**
 * A file or directory. Its id is the same in every replay, which its inode number is not: the id comes from its path at
 * the start, or from the step that made it.
 */
record Inode(long id, boolean isDirectory, boolean isLink) {
    /** A file's bytes or a directory's list of names, and the times that go with them. */
    long contents() {
        return Footprint.key(id, -1);
    }

    long permissions() {
        return Footprint.key(id, -2);
    }

    long linkCount() {
        return Footprint.key(id, -3);
    }

    /** The two families of locks do not see each other. */
    long exclusiveLock(boolean fcntl) {
        return Footprint.key(id, fcntl ? -4 : -5);
    }

    long sharedLocks(boolean fcntl) {
        return Footprint.key(id, fcntl ? -6 : -7);
    }
}
