package dev.lockstep.harness.internal.power;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change that reaches the disk whole or not at all. A step makes any number of them. */
public sealed interface Piece {
    /** The file whose data or size it changes, if it does. */
    default @Nullable DiskFile dataOf() {
        return this instanceof Data data ? data.file() : null;
    }

    sealed interface Data extends Piece {
        DiskFile file();
    }

    /** One name, and the files that it led to before and after. */
    record Entry(
            DiskFile directory,
            String name,
            @Nullable DiskFile before,
            @Nullable DiskFile after) {}

    /** A create, link, unlink or rename. */
    record Naming(List<Entry> entries) implements Piece {}

    record Block(DiskFile file, long index, ByteBuffer bytes) implements Data {}

    /** Only the modification time. */
    record Stamp(DiskFile file) implements Data {}

    record Size(DiskFile file, long size) implements Data {}

    /** New attributes, and perhaps a modification time that the step chose. */
    record Setting(DiskFile file, Attributes attributes, boolean setsTime) implements Piece {}
}
