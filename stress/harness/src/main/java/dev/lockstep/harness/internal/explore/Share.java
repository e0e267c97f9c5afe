package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.search.Split;
import dev.lockstep.internal.Shard;
import java.util.Optional;

/**
 * The part of a search that falls to one shard. The parts fit together only if every shard looks through the same lens.
 * So each settles on a lens by the schedules that all of them run, and one that needs a finer lens later searches the
 * whole tree.
 */
final class Share {
    private final Shard shard;
    private boolean isWhole;
    private boolean isInItsOwnPart;
    private long digest;

    Share(Shard shard) {
        this.shard = shard;
        isWhole = shard.count() == 1;
    }

    /** Is empty if this is the whole search. */
    Optional<Split> common() {
        isWhole |= isInItsOwnPart;
        return isWhole ? Optional.empty() : Optional.of(Split.commonTo(shard.count()));
    }

    Optional<Split> beginOwnPart() {
        isInItsOwnPart = true;
        return isWhole ? Optional.empty() : Optional.of(Split.of(shard));
    }

    /** Returns false if the part cannot be trusted. */
    boolean endOwnPart(Split split, Lens lens) {
        isInItsOwnPart = split.isSpoilt();
        digest = Footprint.key(Footprint.key(digest, split.digest()), lens.digest());
        return !split.isSpoilt();
    }

    /** Says that the search starts again, for a reason that the other shards may not meet. */
    void restart() {
        isWhole |= isInItsOwnPart || digest != 0;
    }

    Optional<Bound> bound() {
        return isWhole ? Optional.empty() : Optional.of(new Bound.Part(shard, digest));
    }
}
