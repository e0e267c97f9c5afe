package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.prune.Ledger;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One prune of a workspace. The scan only picks candidates: each is judged again under its lock. */
final class Sweep {
    /** Locks are taken in batches, because finding a renamed folder takes a listing of both stores. */
    private static final int MAX_BATCH = 64;

    private static final String OPEN = "open in a jp process";

    private final Stores stores;
    private final FileLocks locks;
    private final PruneMode mode;
    private final Instant now;
    private final Removal removal;
    private final Ledger ledger = new Ledger();

    private record Condemned(Conversation conversation, ConversationLock lock, Removal.Remains remains) {}

    Sweep(Stores stores, FileLocks locks, PruneMode mode, Instant now) {
        this.stores = stores;
        this.locks = locks;
        this.mode = mode;
        this.now = now;
        this.removal = new Removal(stores, mode);
    }

    PruneReport run() throws IOException {
        boolean mayMakeLockFolder = mode == PruneMode.REMOVE
                && stores.userStores().isEmpty()
                && Disk.lookUp(stores.workspaceLocks()) == null;
        sweep(afterRecovery(Listing.of(stores)));
        if (mayMakeLockFolder) {
            try {
                Files.deleteIfExists(stores.workspaceLocks());
            } catch (DirectoryNotEmptyException inUse) {
                // A conversation stayed, and so must its lock file.
            } catch (IOException e) {
                ledger.warn("could not remove the folder " + Causes.describe(e));
            }
        }
        return ledger.report(now, mode);
    }

    /** What is put back is then judged like any other conversation. */
    private Listing afterRecovery(Listing listing) throws IOException {
        Set<Long> interrupted = listing.interruptedIds();
        interrupted.forEach(new Recovery(stores, locks, mode, ledger)::recover);
        return interrupted.isEmpty() ? listing : Listing.of(stores);
    }

    private void sweep(Listing listing) throws IOException {
        for (Path stranger : listing.strangers()) {
            ledger.warn("leaving " + stranger + " alone: its name is not a conversation's");
        }
        List<Conversation> candidates = listing.ids().stream()
                .map(id -> Conversation.read(id, listing))
                .filter(conversation -> conversation.isCandidate(now))
                .toList();
        Set<Long> active;
        try {
            active = ActiveConversations.read(stores, listing);
        } catch (IOException e) {
            ledger.warn("removing nothing: " + Causes.describe(e));
            candidates.forEach(conversation -> fail(conversation, e));
            return;
        }
        List<Conversation> plan = new ArrayList<>();
        for (Conversation candidate : candidates) {
            candidate.reasonToKeep(now, active).ifPresentOrElse(why -> keep(candidate, why), () -> plan.add(candidate));
        }
        int filesEach = stores.userStores().size() + 1;
        int size = Math.max(1, Math.min(MAX_BATCH, locks.capacity() / filesEach));
        for (int start = 0; start < plan.size(); start += size) {
            pruneBatch(plan.subList(start, Math.min(plan.size(), start + size)));
        }
    }

    private void pruneBatch(List<Conversation> batch) {
        Map<Conversation, ConversationLock> held = new LinkedHashMap<>();
        try {
            batch.forEach(planned -> lock(planned).ifPresent(lock -> held.put(planned, lock)));
            if (held.isEmpty()) {
                return;
            }
            if (!stores.areCurrent()) {
                held.keySet().forEach(planned -> keep(planned, "jp's user store changed while pruning"));
                return;
            }
            Listing listing = Listing.of(stores);
            List<Condemned> condemned = new ArrayList<>();
            held.forEach(
                    (planned, lock) -> settle(planned, listing, lock).ifPresentOrElse(condemned::add, lock::close));
            Set<Path> synced = new HashSet<>();
            condemned.forEach(each -> finish(each, synced));
        } catch (IOException e) {
            held.keySet().forEach(planned -> fail(planned, e));
        } finally {
            held.values().forEach(ConversationLock::close);
        }
    }

    /** Takes a candidate's lock, or keeps the candidate. */
    private Optional<ConversationLock> lock(Conversation planned) {
        ConversationLock lock = new ConversationLock(locks);
        String reason = OPEN;
        try {
            if (lock.take(stores, planned.id(), mode)) {
                return Optional.of(lock);
            }
        } catch (IOException e) {
            reason = "its lock could not be taken: " + Causes.describe(e);
        }
        lock.close();
        keep(planned, reason);
        return Optional.empty();
    }

    private Optional<Condemned> settle(Conversation planned, Listing listing, ConversationLock lock) {
        Conversation current = Conversation.read(planned.id(), listing);
        if (current.copies().isEmpty()) {
            return Optional.empty();
        }
        try {
            Optional<String> reason = current.reasonToKeep(now, ActiveConversations.read(stores, listing));
            Optional<Removal.Remains> remains = reason.isPresent() ? Optional.empty() : removal.begin(current, lock);
            if (remains.isEmpty()) {
                keep(current, reason.orElse(OPEN));
            }
            return remains.map(left -> new Condemned(current, lock, left));
        } catch (IOException e) {
            fail(current, e);
            return Optional.empty();
        }
    }

    private void finish(Condemned condemned, Set<Path> synced) {
        try (ConversationLock lock = condemned.lock()) {
            for (Path folder : condemned.remains().folders()) {
                removal.finish(folder, synced);
            }
            lock.leaveNothingInTheProject(stores);
            ledger.removed(condemned.conversation().entry(condemned.remains().bytes(), ""));
        } catch (IOException e) {
            fail(condemned.conversation(), e);
        }
    }

    private void keep(Conversation conversation, String reason) {
        ledger.kept(conversation.entry(reason));
    }

    private void fail(Conversation conversation, IOException cause) {
        ledger.failed(conversation.entry(Causes.describe(cause)));
    }
}
