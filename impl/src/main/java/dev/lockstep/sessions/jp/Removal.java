package dev.lockstep.sessions.jp;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How a conversation goes. One rename hides a whole copy from jp, which skips dot-folders, and marks it for the next
 * prune, should this one be killed. The caller holds the conversation's lock.
 */
record Removal(PruneMode mode) {
    static final String PREFIX = ".pruning-";

    /** Returns the size of what went. */
    long remove(Conversation conversation) throws IOException {
        long bytes = 0;
        for (Path folder : conversation.folders()) {
            Tree contents = Tree.under(folder);
            contents.requireRemovable();
            bytes += contents.bytes();
        }
        if (mode == PruneMode.REMOVE) {
            for (Path remains : setAside(conversation)) {
                finish(remains);
            }
        }
        return bytes;
    }

    /** Deletes a folder that was set aside. */
    void finish(Path remains) throws IOException {
        Tree contents = Tree.under(remains);
        contents.requireRemovable();
        if (mode == PruneMode.REMOVE) {
            contents.deleteExcept(List.of());
            Files.deleteIfExists(remains);
        }
    }

    /** Renames every copy or, as far as the disk allows, none. */
    private static List<Path> setAside(Conversation conversation) throws IOException {
        List<Path> folders = conversation.folders();
        List<Path> moved = new ArrayList<>();
        try {
            for (Path folder : folders) {
                moved.add(Files.move(folder, folder.resolveSibling(PREFIX + conversation.id()), ATOMIC_MOVE));
            }
        } catch (IOException e) {
            for (int i = 0; i < moved.size(); i++) {
                Files.move(moved.get(i), folders.get(i), ATOMIC_MOVE);
            }
            throw e;
        }
        return moved;
    }
}
