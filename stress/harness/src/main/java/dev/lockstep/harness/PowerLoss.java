package dev.lockstep.harness;

/** What a disk may lose when the power is cut. The explorer's manual has the rules of each. */
public enum PowerLoss {
    /** What any Linux file system may do. */
    POSIX,
    /** What ext4 may do on its default mount. */
    EXT4
}
