package dev.lockstep.harness.internal.search;

import java.util.Objects;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The schedules that a search is known to come to later, nearest first. Each is only a guess at what the search will do
 * there, so a {@link Rehearsal} of it is checked before it counts.
 */
public final class Prospect {
    private final TreeSearch cursor;
    private final int shallowest;
    private final @Nullable Anchor anchor;
    private boolean hasNext;

    /** The node of the real search below which a schedule lies. */
    record Anchor(int index, long trail) {
        boolean isOnThePathOf(TreeSearch search) {
            return index < search.path.size() && search.path.get(index).trail == trail;
        }
    }

    Prospect(TreeSearch cursor, boolean hasNext, int shallowest, @Nullable Anchor anchor) {
        this.cursor = cursor;
        this.hasNext = hasNext;
        this.shallowest = shallowest;
        this.anchor = anchor;
    }

    /** Those after the schedule that the search has prepared. */
    public static Prospect after(TreeSearch search) {
        TreeSearch cursor = search.fork();
        return new Prospect(cursor, cursor.skip(), 0, null);
    }

    /** Returns the next whose {@link TreeSearch#place} is wanted. */
    public Optional<Rehearsal> next(LongPredicate isWanted) {
        Rehearsal found = null;
        for (; found == null && hasNext && cursor.branch() >= shallowest; hasNext = cursor.skip()) {
            if (isWanted.test(cursor.place())) {
                Anchor here = new Anchor(cursor.branch(), cursor.path.get(cursor.branch()).trail);
                found = new Rehearsal(cursor.fork(), Objects.requireNonNullElse(anchor, here));
            }
        }
        return Optional.ofNullable(found);
    }
}
