package dev.lockstep.sessions.jp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where a workspace's files are.
 *
 * @param userStores the one that jp prefers, if there is one, and then those that only their age ranks lower. Ages
 *     change, so a running jp may be using any of them: their locks and sessions count, and nothing in them is removed.
 */
record Stores(Path workspace, Path userData, List<Path> userStores) {
    static final String WORKSPACE_STORE = ".jp";
    private static final int ID_LIMIT_IN_MIB = 1;

    static Stores locate(Path workspace, Path userData) throws IOException {
        String id = readId(workspace.resolve(WORKSPACE_STORE).resolve(".id"));
        Map<Path, FileTime> modified = new LinkedHashMap<>();
        for (Path entry : Folders.list(userData.resolve("workspace"))) {
            String name = String.valueOf(entry.getFileName());
            if ((name.equals(id) || name.endsWith("-" + id)) && isStore(entry)) {
                if (name.equals(workspace.getFileName() + "-" + id)) {
                    return new Stores(workspace, userData, List.of(entry));
                }
                // One store under two names must count once, or prune would meet its own lock.
                modified.put(entry.toRealPath(), Files.getLastModifiedTime(entry));
            }
        }
        List<Path> candidates = new ArrayList<>(modified.keySet());
        candidates.sort(Comparator.<Path, FileTime>comparing(modified::get).reversed());
        return new Stores(workspace, userData, candidates);
    }

    /** A stray file is no store. A link that leads nowhere may be one that cannot be seen, and is an error. */
    static boolean isStore(Path path) throws IOException {
        BasicFileAttributes attributes = Disk.lookUp(path);
        return Folders.isPlain(attributes)
                || (attributes != null && !attributes.isRegularFile() && Folders.exists(path));
    }

    private static String readId(Path file) throws IOException {
        byte[] bytes = Disk.read(file, ID_LIMIT_IN_MIB);
        if (bytes == null) {
            throw new MalformedFileException(file, "missing, so jp's locks and sessions cannot be found");
        }
        String text = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
        String id = text.lines().reduce("", (earlier, later) -> later).strip();
        if (!id.matches("[0-9a-z]{5}")) {
            throw new MalformedFileException(file, "its last line is not a workspace id (five of 0-9 and a-z)");
        }
        return id;
    }

    /** Returns whether jp would still choose these stores. Its first run in a workspace makes a user store. */
    boolean areCurrent() throws IOException {
        return equals(locate(workspace, userData));
    }

    /** The workspace's folder comes first, so that its copy is removed before the user's own. */
    List<Path> conversationFolders() {
        return Stream.concat(Stream.of(workspaceStore()), userStores.stream().limit(1))
                .map(store -> store.resolve("conversations"))
                .toList();
    }

    List<Path> sessionFolders() {
        return userStores.stream().map(store -> store.resolve("sessions")).toList();
    }

    /** Returns where jp looks for a conversation's lock file, in its order. A new one goes in the first place. */
    List<Path> lockFiles(long id) {
        return lockFiles(Stream.concat(userStores.stream().limit(1), Stream.of(workspaceStore())), id);
    }

    /** Returns every place where some jp process may hold the conversation's lock. */
    List<Path> possibleLockFiles(long id) {
        return lockFiles(Stream.concat(userStores.stream(), Stream.of(workspaceStore())), id);
    }

    private static List<Path> lockFiles(Stream<Path> stores, long id) {
        return stores.map(store -> store.resolve("locks").resolve("jp-c" + id + ".lock"))
                .toList();
    }

    Path workspaceLocks() {
        return workspaceStore().resolve("locks");
    }

    private Path workspaceStore() {
        return workspace.resolve(WORKSPACE_STORE);
    }
}
