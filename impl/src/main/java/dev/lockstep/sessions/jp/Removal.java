package dev.lockstep.sessions.jp;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * How a conversation goes. Each copy is renamed twice, to dot-folders, which jp skips. The first name hides it until it
 * is certain that no turn got in, and the second condemns it. Should this prune be killed, the next puts back the one
 * and deletes the other. The caller holds the conversation's lock.
 */
record Removal(Stores stores, PruneMode mode) {
    static final String ASIDE = ".aside-";
    static final String CONDEMNED = ".pruning-";

    /** The folders that are left to {@link #finish}, which are none in a dry run, and their size. */
    record Remains(List<Path> folders, long bytes) {}

    /** Returns nothing if the lock was broken and the conversation stays. */
    Optional<Remains> begin(Conversation conversation, ConversationLock lock) throws IOException {
        long bytes = 0;
        for (Path folder : conversation.folders()) {
            Tree contents = Tree.under(folder);
            contents.requireRemovable();
            bytes += contents.bytes();
        }
        List<Path> condemned = mode == PruneMode.REMOVE ? condemn(conversation, lock) : List.of();
        return mode == PruneMode.REMOVE && condemned.isEmpty()
                ? Optional.empty()
                : Optional.of(new Remains(condemned, bytes));
    }

    /**
     * Deletes a folder that was condemned. Its new name is synced first, or a power cut could bring half of it back.
     *
     * @param synced the folders that have been synced since then
     */
    void finish(Path remains, Set<Path> synced) throws IOException {
        Tree contents = Tree.under(remains);
        contents.requireRemovable();
        if (mode == PruneMode.REMOVE) {
            if (!synced.contains(parentOf(remains))) {
                PrivateFiles.syncDirectory(parentOf(remains));
                synced.add(parentOf(remains));
            }
            contents.delete();
            Files.deleteIfExists(remains);
        }
    }

    private static Path parentOf(Path folder) {
        return Objects.requireNonNull(folder.getParent());
    }

    /** Condemns every copy or, as far as the disk allows, none. */
    private List<Path> condemn(Conversation conversation, ConversationLock lock) throws IOException {
        long id = conversation.id();
        // Only the second check is proof. This one spares a running turn the sight of its folder going.
        if (!lock.isUnbroken(stores, id)) {
            return List.of();
        }
        List<Path> places = new ArrayList<>(conversation.folders());
        try {
            rename(places, ASIDE + id);
            if (lock.isUnbroken(stores, id)) {
                rename(places, CONDEMNED + id);
                return places;
            }
        } catch (IOException e) {
            putBack(places, conversation.folders());
            throw e;
        }
        putBack(places, conversation.folders());
        return List.of();
    }

    private static void rename(List<Path> places, String name) throws IOException {
        for (int i = 0; i < places.size(); i++) {
            places.set(i, Files.move(places.get(i), places.get(i).resolveSibling(name), ATOMIC_MOVE));
        }
    }

    private static void putBack(List<Path> places, List<Path> homes) throws IOException {
        for (int i = 0; i < places.size(); i++) {
            if (!places.get(i).equals(homes.get(i))) {
                unhide(places.get(i), homes.get(i));
            }
        }
    }

    /** A turn may save into it next, which a power cut must not hide again. */
    static void unhide(Path folder, Path home) throws IOException {
        Files.move(folder, home, ATOMIC_MOVE);
        PrivateFiles.syncDirectory(parentOf(home));
    }
}
