package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.prune.Ledger;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Deals with the folders that an earlier prune left in the middle of a {@link Removal}. */
record Recovery(Stores stores, FileLocks locks, PruneMode mode, Ledger ledger) {
    void recover(long id) {
        try (ConversationLock lock = new ConversationLock(locks)) {
            // The prune that moved the folders may be alive, and may yet put them back.
            if (lock.take(stores, id, mode)) {
                Listing listing = Listing.of(stores);
                for (Path remains : listing.remains(id)) {
                    new Removal(stores, mode).finish(remains, new HashSet<>());
                    ledger.warn(
                            verb("removed ", "would remove ") + remains + ", which an earlier prune left half removed");
                }
                List<Path> aside = listing.aside(id);
                for (Path folder : aside) {
                    putBack(folder, id, listing);
                }
                if (aside.isEmpty() && listing.named(id).isEmpty()) {
                    lock.leaveNothingInTheProject(stores);
                }
            }
        } catch (IOException e) {
            ledger.failed(Long.toString(id), Causes.describe(e));
        }
    }

    /** A turn may have saved it before it was hidden. jp finds a folder by its number, so it needs no slug. */
    private void putBack(Path folder, long id, Listing listing) throws IOException {
        if (listing.named(id).stream().anyMatch(live -> Objects.equals(live.getParent(), folder.getParent()))) {
            ledger.warn("leaving " + folder + " alone: jp has written conversation " + id + " anew");
            return;
        }
        if (mode == PruneMode.REMOVE) {
            Removal.unhide(folder, folder.resolveSibling(Long.toString(id)));
        }
        ledger.warn(verb("put back ", "would put back ") + folder + ", which an earlier prune left hidden");
    }

    private String verb(String done, String foreseen) {
        return mode == PruneMode.REMOVE ? done : foreseen;
    }
}
