package dev.lockstep.harness.internal.footprint;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import dev.lockstep.harness.internal.power.Contents;
import dev.lockstep.harness.internal.power.DiskFile;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.power.Piece;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Ledger} of a run. It compares what a step has worked on with what was there before, so it needs no
 * rule for each call. It also adds the conflicts that a power cut can tell.
 */
final class Recorder implements AutoCloseable {
    private static final long MOST_BYTES = 64 << 20;

    /** Every change updates it, and a sync of the whole file system reads it. */
    private static final long UNSYNCED = Footprint.key(0, "unsynced");

    /** The order of ext4's journal. */
    private static final long JOURNAL = Footprint.key(0, "journal");

    private final PowerLoss model;
    private final FileTree tree;
    private final Consumer<Gap> gaps;
    private final Map<Inode, Shadow> shadows = new LinkedHashMap<>();

    private final Ledger ledger;
    private boolean hasLostTrack;

    Recorder(PowerLoss model, FileTree tree, Consumer<Gap> gaps) {
        this.model = model;
        this.tree = tree;
        this.gaps = gaps;
        ledger = new Ledger(model, found(requireNonNull(tree.top.entries.get(tree.root.getFileName()))).file);
    }

    private Shadow found(Inode inode) {
        Shadow shadow = shadows.get(inode);
        if (shadow == null) {
            shadow = new Shadow(inode, inode.id);
            shadows.put(inode, shadow);
            for (Map.Entry<Path, Inode> entry : inode.entries.entrySet()) {
                shadow.entries.put(entry.getKey(), entry.getValue());
                shadow.file.beganWith(entry.getKey().toString(), found(entry.getValue()).file);
            }
        }
        return shadow;
    }

    /** Is empty after a gap. */
    Optional<Ledger> ledger() {
        return hasLostTrack ? Optional.empty() : Optional.of(ledger);
    }

    /** Keeps what a step may be about to change. */
    void before(List<Inode> mayChange, Operation operation, @Nullable Place place, @Nullable Place target) {
        guarded(() -> {
            for (Inode inode : mayChange) {
                keep(inode);
            }
            if (operation.op() == Op.RENAME
                    && place != null
                    && place.inode() != null
                    && target != null
                    && !tree.contains(target.path())) {
                keepAllIn(place.inode());
            }
        });
    }

    private void keep(Inode inode) throws IOException {
        Shadow shadow = shadows.get(inode);
        Path path = tree.pathOf(inode);
        if (shadow != null && !shadow.isKept() && path != null) {
            checkSize(path);
            shadow.keep(path, true);
            for (Inode.Name name : inode.names) {
                keep(name.directory());
            }
        }
    }

    private void keepAllIn(Inode inode) throws IOException {
        keep(inode);
        for (Inode entry : inode.entries.values()) {
            keepAllIn(entry);
        }
    }

    private void checkSize(Path path) throws IOException {
        if (!Files.isSymbolicLink(path) && Files.size(path) > MOST_BYTES) {
            throw new IOException(tree.shown(path) + " is over " + (MOST_BYTES >> 20) + " MiB");
        }
    }

    /** Call it once the tree knows of a step that has taken effect. A sync comes before the writes through a map. */
    void synced(Footprints.Taker taker, Operation operation, @Nullable Inode inode, Footprint.Builder footprint) {
        Shadow shadow = shadows.get(inode);
        if (operation.has(Flag.WHOLE_DISK)) {
            footprint.read(UNSYNCED);
            ledger.syncedAll(taker.event());

        } else if (inode != null) {
            footprint.read(inode.part(Part.CONTENTS)).read(inode.part(Part.PERMISSIONS));
            if (shadow != null && operation.has(Flag.UNPROMISED)) {
                ledger.writtenOut(shadow.file);
            } else if (shadow != null) {
                Operation.Range bytes = Objects.requireNonNullElse(operation.range(), Operation.Range.WHOLE);
                ledger.synced(taker.event(), shadow.file, bytes.first(), bytes.last(), !operation.has(Flag.DATA_ONLY));
            }
        }
    }

    void madeNameless(Inode inode, Path reachedAt) {
        Shadow shadow = new Shadow(inode, 0);
        shadows.put(inode, shadow);
        guarded(() -> shadow.keepNameless(reachedAt));
    }

    /** Records how these inodes differ from what they were before the step. */
    void changed(Footprints.Taker taker, Operation operation, List<Inode> inodes, Footprint.Builder footprint) {
        footprint.update(UNSYNCED);
        guarded(() -> {
            List<Piece.Entry> entries = new ArrayList<>();
            for (Inode inode : inodes) {
                if (inode.equals(tree.top) && !shadows.containsKey(inode.entries.get(tree.root.getFileName()))) {
                    throw new IOException("the root itself was removed");
                }
                addEntries(inode, operation, entries);
            }
            if (!entries.isEmpty()) {
                ledger.named(moment(taker, entries.get(0).directory(), inodes), entries);
                inJournal(footprint);
            }
            for (Inode inode : inodes) {
                Shadow shadow = shadows.get(inode);
                if (shadow != null && shadow.isKept()) {
                    addContents(taker, operation, shadow, footprint);
                }
            }
        });
    }

    private Ledger.Moment moment(Footprints.Taker taker, DiskFile file, List<Inode> among) {
        Inode inode = among.stream()
                .filter(each -> shadows.containsKey(each)
                        && requireNonNull(shadows.get(each)).file.equals(file))
                .findFirst()
                .orElseThrow();
        return new Ledger.Moment(taker.event(), taker.step() + 1, inode.fingerprint.modified());
    }

    private void addEntries(Inode directory, Operation operation, List<Piece.Entry> entries) throws IOException {
        Shadow shadow = shadows.get(directory);
        Path path = tree.pathOf(directory);
        if (shadow == null || path == null || shadow.entries.equals(directory.entries)) {
            return;
        }
        Set<Path> names = new TreeSet<>(shadow.entries.keySet());
        names.addAll(directory.entries.keySet());
        for (Path name : names) {
            Inode before = shadow.entries.get(name);
            Inode after = directory.entries.get(name);
            if (!Objects.equals(before, after)) {
                entries.add(new Piece.Entry(
                        shadow.file,
                        name.toString(),
                        before == null ? null : requireNonNull(shadows.get(before)).file,
                        after == null ? null : named(after, path.resolve(name), operation)));
                shadow.entries.compute(name, (unused, old) -> after);
            }
        }
    }

    private DiskFile named(Inode inode, Path path, Operation operation) throws IOException {
        Shadow known = shadows.get(inode);
        boolean isMoved = operation.op() == Op.RENAME || operation.op() == Op.LINK;
        if (isMoved && (known == null || known.hasLeft)) {
            throw new IOException(tree.shown(path) + " came from outside the root, where its syncs are not seen");
        }
        Shadow shadow = shadows.computeIfAbsent(inode, made -> new Shadow(made, 0));
        if (!shadow.isKept()) {
            shadow.keep(path, false);
        }
        return shadow.file;
    }

    private void addContents(Footprints.Taker taker, Operation operation, Shadow shadow, Footprint.Builder footprint)
            throws IOException {
        Path path = shadow.reach(tree.pathOf(shadow.inode));
        if (path != null) {
            checkSize(path);
        }
        boolean isRestamped = shadow.readTime(path);
        var moment = new Ledger.Moment(taker.event(), taker.step() + 1, shadow.modified);
        Contents before = shadow.contents;
        addData(moment, operation, shadow.file, before, shadow.read(path));
        if (operation.op() == Op.SETATTR && operation.has(Flag.UNREADABLE)) {
            throw new IOException("an attribute was set that cannot be read back, such as an access control list");
        } else if (operation.op() == Op.SETATTR && path != null) {
            shadow.setting(path, isRestamped).ifPresent(setting -> {
                ledger.set(moment, setting);
                inJournal(footprint);
            });
        } else if (isRestamped
                && !shadow.inode.isDirectory
                && before.equals(shadow.contents)
                && !operation.has(Flag.DURABLE)) {
            ledger.stamped(moment, shadow.file);
        }
        if (model == PowerLoss.EXT4 && before.size() != shadow.contents.size()) {
            footprint.read(JOURNAL);
        }
        if (model == PowerLoss.EXT4 && operation.op() == Op.RENAME && !shadow.inode.isDirectory) {
            // Only data that was written before a rename, and not written out by a sync, is sure to come with it.
            footprint.write(shadow.inode.part(Part.CONTENTS));
        }
        if (operation.op() == Op.RENAME && path == null) {
            leave(shadow);
        }
    }

    /** A write that syncs itself does not sync what its actor then stores through a map. */
    private void addData(Ledger.Moment moment, Operation operation, DiskFile file, Contents before, Contents after) {
        Contents synced = before;
        if (operation.op() == Op.WRITE && operation.has(Flag.DURABLE)) {
            Operation.Range bytes = Objects.requireNonNullElse(operation.range(), Operation.Range.WHOLE);
            long first = operation.has(Flag.APPEND) ? before.size() : bytes.first();
            synced = before.withBytesOf(after, first, bytes.last());
            ledger.wrote(moment, file, before, synced, true);
            ledger.synced(moment.event(), file, first, bytes.last(), false);
        }
        ledger.wrote(moment, file, synced, after, operation.op() != Op.TRUNCATE);
    }

    private void leave(Shadow shadow) {
        shadow.hasLeft = true;
        shadow.entries.values().forEach(entry -> leave(requireNonNull(shadows.get(entry))));
    }

    private void inJournal(Footprint.Builder footprint) {
        if (model == PowerLoss.EXT4) {
            footprint.write(JOURNAL);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private void guarded(Work work) {
        try {
            if (!hasLostTrack) {
                work.run();
            }
        } catch (IOException e) {
            hasLostTrack = true;
            gaps.accept(Gap.of(
                    Gap.Kind.UNMODELLED,
                    "power loss, since " + (e instanceof FileSystemException ? "a file cannot be read: " : "")
                            + e.getMessage()));
        }
    }

    @Override
    public void close() {
        shadows.values().forEach(Shadow::close);
    }
}
