package dev.lockstep.harness.internal.footprint;

import java.util.Arrays;

/**
 * What a step read and what it changed. Two steps conflict if one changed what the other read; if they do not, either
 * order gives the same results and the same disk.
 *
 * <p>Changes that commute with each other, such as two new names in a directory, are updates alone. An ordinary write
 * is a read and an update. Resources are hashes: a collision adds a conflict, and never hides one.
 */
public final class Footprint {
    public static final Footprint NONE = new Builder().build();

    private final long[] reads;
    private final long[] updates;

    private Footprint(long[] reads, long[] updates) {
        this.reads = reads;
        this.updates = updates;
    }

    public boolean conflictsWith(Footprint other) {
        return intersect(updates, other.reads) || intersect(other.updates, reads);
    }

    private static boolean intersect(long[] few, long[] many) {
        for (long resource : few) {
            for (long candidate : many) {
                if (resource == candidate) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Names a resource by two parts. */
    static long key(long first, long second) {
        long mixed = (first ^ (first >>> 31)) * 0x9E3779B97F4A7C15L + second;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 27);
    }

    static long key(long first, String second) {
        long hash = first;
        for (int i = 0; i < second.length(); i++) {
            hash = key(hash, second.charAt(i));
        }
        return hash;
    }

    public static final class Builder {
        private long[] reads = new long[12];
        private long[] updates = new long[4];
        private int readCount;
        private int updateCount;

        public Builder read(long resource) {
            reads = append(reads, readCount++, resource);
            return this;
        }

        public Builder update(long resource) {
            updates = append(updates, updateCount++, resource);
            return this;
        }

        public Builder write(long resource) {
            return read(resource).update(resource);
        }

        boolean hasUpdates() {
            return updateCount > 0;
        }

        public Footprint build() {
            return new Footprint(Arrays.copyOf(reads, readCount), Arrays.copyOf(updates, updateCount));
        }

        private static long[] append(long[] array, int at, long value) {
            long[] roomy = at < array.length ? array : Arrays.copyOf(array, at * 2);
            roomy[at] = value;
            return roomy;
        }
    }
}
