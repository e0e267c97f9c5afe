package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a read or a write works on, where its driver knows them. Such steps commute unless their bytes
 * overlap. A write also fills the hole between the file's end and its own first byte.
 *
 * @param earliest the first byte that it may have worked on, where {@code first} is the first that it surely has
 */
record Slice(Inode inode, long earliest, long first, long last) {
    /** What one write has added to its file's version. */
    record Written(long first, long last, int actor, long version) {}

    /** Is null for any other step, and under power loss, where two writes to one block have an order. */
    static @Nullable Slice of(Footprints run, Operation operation, @Nullable Place place) {
        Operation.Range bytes = operation.range();
        Inode inode = place == null ? null : place.inode();
        boolean movesBytes = operation.op() == Op.READ || operation.op() == Op.WRITE;
        if (bytes == null
                || inode == null
                || !movesBytes
                || bytes.isEmpty()
                || inode.foreign
                || !inode.fingerprint.isRegular()
                || run.recorder != null) {
            return null;
        }
        // The size of a file with no name is not followed.
        boolean hasASize = !inode.names.isEmpty();
        boolean writes = operation.op() == Op.WRITE;
        long first = writes && hasASize ? Math.min(bytes.first(), inode.fingerprint.number("size")) : bytes.first();
        return new Slice(inode, writes && !hasASize ? 0 : first, first, bytes.last());
    }

    /** For a change whose bytes are not known. */
    static void changeAllOf(Inode inode, Footprint.Builder footprint) {
        footprint.write(inode.part(Part.CONTENTS)).span(inode.part(Part.BYTES), 0, Long.MAX_VALUE, true);
    }

    void read(Footprint.Builder footprint) {
        footprint.span(inode.part(Part.BYTES), earliest, last, false);
    }

    void write(int actor, long version, Footprint.Builder footprint) {
        footprint.update(inode.part(Part.CONTENTS)).span(inode.part(Part.BYTES), earliest, last, true);
        // How large a hole a write leaves depends on those that have grown the file before it.
        if (inode.names.isEmpty() || last >= inode.fingerprint.number("size")) {
            footprint.write(inode.part(Part.GROWTH));
        }
        inode.slices.add(new Written(first, last, actor, version));
    }

    /** The part of the file's version that these actors' writes of other bytes make up. */
    long versionElsewhere(IntPredicate writers) {
        long version = 0;
        for (Written written : inode.slices) {
            if ((written.last() < first || last < written.first()) && writers.test(written.actor())) {
                version += written.version();
            }
        }
        return version;
    }
}
