package dev.lockstep.sessions.jp;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * How a conversation goes. Each copy is renamed twice, to dot-folders, which jp skips. The first name hides it until it
 * is certain that no turn got in, and the second condemns it. Should this prune be killed, the next puts back the one
 * and deletes the other. The caller holds the conversation's lock.
 */
record Removal(Stores stores, PruneMode mode) {
    static final String ASIDE = ".aside-";
    static final String CONDEMNED = ".pruning-";

    /** Returns the size of what went, or nothing if the lock was broken and the conversation stays. */
    OptionalLong remove(Conversation conversation, ConversationLock lock) throws IOException {
        long bytes = 0;
        for (Path folder : conversation.folders()) {
            Tree contents = Tree.under(folder);
            contents.requireRemovable();
            bytes += contents.bytes();
        }
        if (mode == PruneMode.REMOVE) {
            List<Path> condemned = condemn(conversation, lock);
            if (condemned.isEmpty()) {
                return OptionalLong.empty();
            }
            for (Path remains : condemned) {
                finish(remains);
            }
        }
        return OptionalLong.of(bytes);
    }

    /** Deletes a folder that was condemned. */
    void finish(Path remains) throws IOException {
        Tree contents = Tree.under(remains);
        contents.requireRemovable();
        if (mode == PruneMode.REMOVE) {
            contents.deleteExcept(List.of());
            Files.deleteIfExists(remains);
        }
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
                Files.move(places.get(i), homes.get(i), ATOMIC_MOVE);
            }
        }
    }
}
