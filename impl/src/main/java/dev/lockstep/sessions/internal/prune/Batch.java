package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Mounts;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Tree;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Candidates whose leases are held together. No child that takes a lease can be under way for any of them, so one
 * listing of the root finds the late children of all.
 */
final class Batch implements AutoCloseable {
    record Member(Snapshot session, Claim lease) {}

    private final FileLocks locks;
    private final PruneMode mode;
    private final Survey survey;
    private final Ancestry ancestry;
    private final Ledger ledger;
    private final Mounts mounts = Mounts.now();
    private final List<Member> members = new ArrayList<>();
    private final Map<Snapshot, Tree> buried = new LinkedHashMap<>();
    private final Set<String> parentsOfBuried = new HashSet<>();

    Batch(FileLocks locks, PruneMode mode, Survey survey, Ancestry ancestry, Ledger ledger) {
        this.locks = locks;
        this.mode = mode;
        this.survey = survey;
        this.ancestry = ancestry;
        this.ledger = ledger;
    }

    /** Takes a candidate's lease, or keeps the candidate. */
    void add(Snapshot session) {
        try {
            Path path = session.directory().path();
            // Even a new lock file there would be a write outside the root.
            if (mounts.isMountPoint(path, true)) {
                fail(session, Mounts.inTheWay(path));
                return;
            }
            Claim lease = claim(session.directory().lease(), LockKind.LEASE);
            if (lease.isBusy()) {
                keep(session, Reasons.OPEN);
            } else {
                members.add(new Member(session, lease));
            }
        } catch (IOException e) {
            keep(session, Reasons.uncheckable(e));
        }
    }

    List<Member> members() {
        return members;
    }

    /** Checks a member for the last time, under both locks, and removes it. */
    void settle(Member member) {
        Snapshot planned = member.session();
        if (parentsOfBuried.contains(Ancestry.key(planned.id()))) {
            // Otherwise a power cut could bring the child back and not the parent.
            deleteBuried();
        }
        try (Claim lease = member.lease();
                Claim write = claim(planned.directory().writeLock(), LockKind.WRITE)) {
            if (write.isBusy()) {
                keep(planned, Reasons.OPEN);
                return;
            }
            Snapshot current = Snapshot.take(planned.directory());
            if (current == null) {
                // Somebody who takes no turn, such as Zero's own prune, got there first.
                write.withdraw();
                lease.withdraw();
                survey.forget(planned);
            } else if (!current.equals(planned)) {
                ancestry.keepAncestorsOf(planned);
                keep(current, Reasons.UPDATED);
            } else if (ancestry.isNeeded(planned)) {
                keep(planned, ancestry.whyNeeded(planned));
            } else {
                remove(planned, lease, write);
            }
        } catch (IOException e) {
            fail(planned, e);
        }
    }

    private void remove(Snapshot session, Claim lease, Claim write) throws IOException {
        SessionDirectory directory = session.directory();
        Tree contents = Tree.under(directory.path(), mounts);
        contents.requireRemovable();
        if (mode == PruneMode.DRY_RUN) {
            ledger.removed(session.entry(contents.bytes(), ""));
            return;
        }
        if (!lease.isHeld() || !write.isHeld()) {
            throw new IOException("its lock files were removed by another process");
        }
        Removal.bury(directory, lease, write);
        contents.moved(
                directory.path(),
                directory.grave(),
                List.of(directory.metadata(), directory.lease(), directory.writeLock()));
        survey.buried(session);
        buried.put(session, contents);
        session.parents().forEach(parent -> parentsOfBuried.add(Ancestry.key(parent)));
    }

    private void deleteBuried() {
        boolean isSynced = false;
        for (Map.Entry<Snapshot, Tree> grave : buried.entrySet()) {
            Snapshot session = grave.getKey();
            try {
                if (!isSynced) {
                    PrivateFiles.syncDirectory(survey.root());
                    isSynced = true;
                }
                Removal.deleteGrave(session.directory(), grave.getValue());
                ledger.removed(session.entry(grave.getValue().bytes(), ""));
            } catch (IOException e) {
                ancestry.keepAncestorsOf(session);
                ledger.failed(session.entry(Tree.bytesUnder(session.directory().grave(), mounts), Causes.describe(e)));
            }
        }
        buried.clear();
        parentsOfBuried.clear();
    }

    private void keep(Snapshot session, String reason) {
        ancestry.keepAncestorsOf(session);
        ledger.kept(session.entry(Tree.bytesUnder(session.directory().path(), mounts), reason));
    }

    private void fail(Snapshot session, IOException cause) {
        ancestry.keepAncestorsOf(session);
        ledger.failed(session.entry(Tree.bytesUnder(session.directory().path(), mounts), Causes.describe(cause)));
    }

    private Claim claim(Path file, LockKind kind) throws IOException {
        return mode == PruneMode.DRY_RUN ? Claim.asIfCreating(locks, file, kind) : Claim.creating(locks, file, kind);
    }

    @Override
    public void close() {
        members.forEach(member -> member.lease().close());
        deleteBuried();
    }
}
