package dev.lockstep.harness.internal.footprint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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
    private final List<UnsureName> names;
    private final List<Span> spans;

    /** A read or an update of some bytes of a resource. */
    private record Span(long resource, long first, long last, boolean updates) {
        boolean conflictsWith(Span other) {
            return resource == other.resource && updates != other.updates && first <= other.last && other.first <= last;
        }
    }

    /**
     * A directory entry whose name may differ in each run.
     *
     * @param knownAfter how many steps had been taken when the name first appeared
     */
    private record UnsureName(long directory, int knownAfter, boolean changed) {}

    private Footprint(long[] reads, long[] updates, List<UnsureName> names, List<Span> spans) {
        this.spans = spans;
        this.reads = reads;
        this.updates = updates;
        this.names = names;
    }

    /**
     * Compares with a step of another run, which began with the same steps. A name that appeared after those cannot be
     * matched between the runs, so it may be any other such name in its directory.
     */
    public boolean mayConflictWith(Footprint other, int sharedSteps) {
        for (UnsureName name : names) {
            for (UnsureName candidate : other.names) {
                if (name.directory() == candidate.directory()
                        && (name.changed() || candidate.changed())
                        && Math.min(name.knownAfter(), candidate.knownAfter()) > sharedSteps) {
                    return true;
                }
            }
        }
        return conflictsWith(other);
    }

    public boolean conflictsWith(Footprint other) {
        for (Span span : spans) {
            for (Span candidate : other.spans) {
                if (span.conflictsWith(candidate)) {
                    return true;
                }
            }
        }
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
    public static long key(long first, long second) {
        long mixed = (first ^ (first >>> 31)) * 0x9E3779B97F4A7C15L + second;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 27);
    }

    public static long key(long first, String second) {
        long hash = first;
        for (int i = 0; i < second.length(); i++) {
            hash = key(hash, second.charAt(i));
        }
        return hash;
    }

    public static final class Builder {
        private long[] reads = new long[12];
        private long[] updates = new long[4];
        private final List<UnsureName> names = new ArrayList<>(0);
        private final List<Span> spans = new ArrayList<>(0);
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

        void span(long resource, long first, long last, boolean updates) {
            spans.add(new Span(resource, first, last, updates));
        }

        void unsureName(long directory, int knownAfter, boolean changed) {
            names.add(new UnsureName(directory, knownAfter, changed));
        }

        void addReads(Footprint other) {
            for (long resource : other.reads) {
                read(resource);
            }
            for (Span span : other.spans) {
                if (!span.updates()) {
                    spans.add(span);
                }
            }
        }

        public void add(Footprint other) {
            for (long resource : other.reads) {
                read(resource);
            }
            for (long resource : other.updates) {
                update(resource);
            }
            spans.addAll(other.spans);
            names.addAll(other.names);
        }

        public Footprint build() {
            return new Footprint(
                    Arrays.copyOf(reads, readCount),
                    Arrays.copyOf(updates, updateCount),
                    List.copyOf(names),
                    List.copyOf(spans));
        }

        private static long[] append(long[] array, int at, long value) {
            long[] roomy = at < array.length ? array : Arrays.copyOf(array, at * 2);
            roomy[at] = value;
            return roomy;
        }
    }
}
