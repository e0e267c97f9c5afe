package dev.lockstep.harness;

/** An error that a step can be made to fail with. */
public enum IoError {
    /** The device failed. The step has no effect. */
    EIO,
    /** The disk is full. A write stores the first half of its bytes, and later writes to that open file are refused. */
    ENOSPC,
    /** Permission is denied. */
    EACCES,
    /** The process has no descriptor left. */
    EMFILE,
    /** The system has no room for another lock, or its lock service has failed. */
    ENOLCK
}
