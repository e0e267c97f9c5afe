package dev.lockstep.harness.internal.footprint;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Hashes the files that a step is about to meet, and what has been written to those that it reads. */
record Encounter(
        Footprints run, int actor, boolean reads, @Nullable Slice slice) {
    /** Is the same in equivalent schedules. */
    long identify(@Nullable Place where) {
        if (where == null) {
            return 0;
        }
        Inode inode = where.inode();
        if (inode != null) {
            return inode.foreign ? 0 : Footprint.key(inode.id, reads ? inode.version - elsewhere(writer -> true) : 0);
        }
        String name = where.name().toString();
        return where.directory().foreign
                ? 0
                : Footprint.key(where.directory().id, run.names.mayBeTemporary(name) ? "" : name);
    }

    /** See {@link Effect.Echo}. */
    long echo(@Nullable Place where, boolean byAge) {
        Inode inode = where == null ? null : where.inode();
        if (inode == null) {
            return 0;
        }
        long byOthers = inode.version - inode.versionBy.getOrDefault(actor, 0L);
        return Footprint.key(
                byAge ? run.residue.ageOf(actor, inode) : inode.id,
                reads ? byOthers - elsewhere(writer -> writer != actor) : 0);
    }

    private long elsewhere(IntPredicate writers) {
        return slice == null ? 0 : slice.versionElsewhere(writers);
    }
}
