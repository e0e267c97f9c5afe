package dev.lockstep.harness.internal.footprint;

/**
 * What a step turned out to do.
 *
 * @param freed the locks that it released: it wakes an actor whose refused attempt conflicts with this
 * @param met hashes the files that it met and what had been written to them, the same in equivalent schedules
 */
public record Effect(Footprint footprint, Footprint freed, long met, boolean changedDisk, boolean outsideRoot) {
    public static final Effect NONE = new Effect(Footprint.NONE, Footprint.NONE, 0, false, false);
}
