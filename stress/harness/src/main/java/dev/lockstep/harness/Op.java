package dev.lockstep.harness;

/** What a step does. */
public enum Op {
    /** Opens a file or directory that must exist. */
    OPEN("open"),
    /** Opens a file, and creates it if need be. */
    CREATE("create"),
    /** Reads an open file's bytes or its size. */
    READ("read"),
    /** Writes to an open file. */
    WRITE("write"),
    /** Sets a file's length. */
    TRUNCATE("truncate"),
    /** Asks for a file or directory to be made durable. */
    SYNC("sync"),
    /** Closes a file, which releases its locks. */
    CLOSE("close"),
    /** Reads attributes. */
    STAT("stat"),
    /** Asks only whether a path exists, may be used, or still names an open file. */
    ACCESS("access"),
    /** Lists a directory. */
    LIST("list"),
    /** Makes a directory. */
    MKDIR("mkdir"),
    /** Unlinks a file or removes an empty directory. */
    DELETE("delete"),
    /** Renames the first path to the second. */
    RENAME("rename"),
    /** Makes the second path a hard link to the first. */
    LINK("link"),
    /** Makes a symbolic link. */
    SYMLINK("symlink"),
    /** Reads a symbolic link. */
    READLINK("readlink"),
    /** Changes permissions, the owner or times. */
    SETATTR("setattr"),
    /** Tries to take a shared lock. */
    LOCK_SHARED("lock-sh"),
    /** Tries to take an exclusive lock. */
    LOCK_EXCLUSIVE("lock-ex"),
    /** Releases a lock and keeps the file open. */
    UNLOCK("unlock"),
    /** Does nothing. Its path is the label given to {@link Context#pause}. */
    PAUSE("pause"),
    /** Ends a process, which releases its locks. */
    EXIT("exit"),
    /** Stands in a trace for the step before which the actor was killed. */
    KILL("kill");

    private final String word;

    Op(String word) {
        this.word = word;
    }

    /** Returns the word that traces use. */
    @Override
    public String toString() {
        return word;
    }
}
