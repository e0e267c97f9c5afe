package dev.lockstep.harness.internal.footprint;

/**
 * What a step turned out to do.
 *
 * @param freed the locks that it released: it wakes an actor whose refused attempt conflicts with this
 */
public record Effect(Footprint footprint, Footprint freed, boolean changedDisk, boolean outsideRoot) {}
