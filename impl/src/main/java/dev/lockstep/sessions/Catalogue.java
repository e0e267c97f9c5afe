package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Questions that the metadata alone answers. None takes a lock. */
record Catalogue(Path root) {
    SessionDirectory directory(String id) {
        return SessionDirectory.of(root, id);
    }

    Session get(String id) throws IOException {
        Session session = read(directory(id));
        if (session == null) {
            throw new NoSuchSessionException(id);
        }
        return session;
    }

    private static @Nullable Session read(SessionDirectory directory) throws IOException {
        return directory.exists() ? MetadataFile.read(directory) : null;
    }

    List<Session> list(Consumer<String> warnings) throws IOException {
        Map<Instant, List<Session>> newestFirst = new TreeMap<>(Comparator.reverseOrder());
        for (Path entry : Folders.list(root.toAbsolutePath())) {
            try {
                Session session = read(new SessionDirectory(entry));
                if (session != null) {
                    newestFirst
                            .computeIfAbsent(session.updatedAt().orElse(Instant.MIN), time -> new ArrayList<>())
                            .add(session);
                }
            } catch (IOException e) {
                warnings.accept("skipping " + Causes.describe(e));
            }
        }
        return newestFirst.values().stream().flatMap(List::stream).toList();
    }

    List<Session> lineage(String id) throws IOException {
        List<Session> lineage = new ArrayList<>();
        Set<String> visited = new HashSet<>();
        Session session = get(id);
        while (visited.add(session.id())) {
            lineage.add(session);
            String parentId = session.parentId().orElse(null);
            if (parentId == null) {
                Collections.reverse(lineage);
                return lineage;
            }
            Session parent = SessionDirectory.isId(parentId) ? read(directory(parentId)) : null;
            if (parent == null) {
                throw new IOException("zero session " + session.id() + " names a missing parent: " + parentId);
            }
            session = parent;
        }
        throw new IOException("the lineage of zero session " + id + " has a cycle at " + session.id());
    }

    List<TreeEntry> tree(String id) throws IOException {
        List<Session> lineage = lineage(id);
        Map<String, List<Session>> children = new HashMap<>();
        for (Session session : list(warning -> {})) {
            session.parentId()
                    .ifPresent(parent -> children.computeIfAbsent(parent, none -> new ArrayList<>())
                            .add(session));
        }
        List<TreeEntry> tree = new ArrayList<>();
        Deque<TreeEntry> pending = new ArrayDeque<>(List.of(new TreeEntry(lineage.get(lineage.size() - 1), 0)));
        while (!pending.isEmpty()) {
            TreeEntry entry = pending.pop();
            tree.add(entry);
            List<Session> below = children.remove(entry.session().id());
            if (below != null) {
                below.forEach(child -> pending.push(new TreeEntry(child, entry.depth() + 1)));
            }
        }
        return tree;
    }
}
