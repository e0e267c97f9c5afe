package dev.lockstep.harness.internal.footprint;

/**
 * What a step turned out to do.
 *
 * @param freed the locks that it released: it wakes an actor whose refused attempt conflicts with this
 * @param met hashes the files that it met and what had been written to them, the same in equivalent schedules
 */
public record Effect(
        Footprint footprint,
        Footprint freed,
        long met,
        Echo echo,
        boolean changedDisk,
        boolean outsideRoot,
        Found found) {
    public static final Effect NONE =
            new Effect(Footprint.NONE, Footprint.NONE, 0, new Echo(0, 0, 0), false, false, Found.NOTHING);

    /** What its path led to before it. */
    public enum Found {
        NOTHING,
        FILE,
        DIRECTORY
    }

    /**
     * Tells whether a step is an earlier one of its actor over again.
     *
     * @param files hashes the files that it met, and what other actors had written to them
     * @param ages is the same, but takes a file that the actor has made for the one that it made as long ago
     * @param residue hashes all that the actor has changed for good, and the locks that it holds
     */
    public record Echo(long files, long ages, long residue) {}
}
