package dev.lockstep.harness.internal.footprint;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file or directory as the steps explain it, and the resources that belong to it. */
final class Inode {
    /** Is null while the file has never had a name. */
    @Nullable
    Object fileKey;

    final boolean isDirectory;
    final boolean isLink;

    /** Is the same in every replay, which the inode's number is not: from its path at the start, or from its maker. */
    long id;

    /** A directory's names, while it is under the root. */
    final Map<Path, Inode> entries = new HashMap<>();

    /** Its own names under the root. */
    final List<Name> names = new ArrayList<>(1);

    /** Its attributes after the last step that could change them. */
    Fingerprint fingerprint;

    /** Hashes the steps that have changed its contents. */
    long version;

    /** Each actor's part of the version. */
    final Map<Integer, Long> versionBy = new HashMap<>(0);

    final List<Slice.Written> slices = new ArrayList<>(0);

    /** The actor that made it, or -1, and how many files that actor had made before. */
    int maker = -1;

    int madeAfter;

    /** Whether any step has changed it, or its names. */
    boolean changed;

    /** Whether its id is from a path outside the root, which may differ in each run. */
    boolean foreign;

    /** The actors whose steps have led to it. */
    final BitSet users = new BitSet();

    final BitSet mappers = new BitSet();

    /** The actors that have opened it for writing. */
    final BitSet writers = new BitSet();

    record Name(Inode directory, Path text) {}

    Inode(long id, Object fileKey, BasicFileAttributes kind, Fingerprint fingerprint) {
        this.id = id;
        this.fileKey = fileKey;
        this.fingerprint = fingerprint;
        isDirectory = kind.isDirectory();
        isLink = kind.isSymbolicLink();
    }

    /** A regular file with no name yet. */
    Inode(long id) {
        this.id = id;
        fingerprint = new Fingerprint(Map.of());
        isDirectory = false;
        isLink = false;
    }

    /** The parts of an inode that steps can meet at. */
    enum Part {
        /** A file's bytes or a directory's list of names, and the times that go with them. */
        CONTENTS,
        /** The same bytes one by one, for a {@link Slice}. */
        BYTES,
        GROWTH,
        PERMISSIONS,
        LINK_COUNT,
        ACCESS_TIME,
        /** How its times compare with those of other files. */
        TIME_ORDER,
        LISTING_ORDER,
        /** All that lies in it, to an invariant that looks after each step. */
        STATE,
        FLOCK_EXCLUSIVE,
        FLOCK_SHARED,
        FCNTL_EXCLUSIVE,
        FCNTL_SHARED,
        RUNNING,
        OPEN_FOR_WRITING,
        /** The futexes in a shared map of it. */
        FUTEXES
    }

    long part(Part part) {
        return Footprint.key(id, part.name().hashCode());
    }
}
