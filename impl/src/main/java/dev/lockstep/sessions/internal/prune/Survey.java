package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneListener;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the sessions in the root. Each look reads only those that no earlier look has read. */
final class Survey {
    private final Path root;
    // A directory counts as read only once it had metadata: a fork under way has none yet.
    private final Set<Path> read = new HashSet<>();

    private int size;

    Survey(Path root) {
        this.root = root;
    }

    /**
     * What one look found.
     *
     * @param linked links in place of sessions, which are left alone and still need their parents
     * @param bare directories with no metadata, and graves
     * @param unreadable causes by session id, for sessions whose parents are therefore unknown
     */
    record Findings(
            List<Snapshot> sessions,
            List<Snapshot> linked,
            List<SessionDirectory> bare,
            Map<String, String> unreadable,
            List<String> warnings) {
        /** Other programs have folders with a metadata.json too, so a malformed one is no sign. */
        boolean showAStore() {
            return sessions.stream()
                            .anyMatch(session -> session.damage() == null
                                    || session.directory().hasGeneratedId())
                    || bare.stream()
                            .anyMatch(directory -> directory.hasGeneratedId()
                                    || directory.buried() != null
                                    || Files.exists(directory.tombstone()));
        }
    }

    Findings look(PruneListener listener) throws IOException {
        List<Path> entries = Disk.listUnsorted(root);
        size = entries.size();
        entries.removeIf(read::contains);
        Collections.sort(entries);
        var findings = new Findings(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
        for (int i = 0; i < entries.size() && !listener.isCancelled(); i++) {
            SessionDirectory directory = new SessionDirectory(entries.get(i));
            try {
                examine(directory, findings);
            } catch (IOException e) {
                if (SessionDirectory.isId(directory.id())) {
                    findings.unreadable().put(directory.id(), Causes.describe(e));
                } else {
                    // Such as lost+found, which cannot be a session and would stop every prune.
                    findings.warnings().add("leaving " + directory.id() + " alone: " + Causes.describe(e));
                }
            }
            listener.scanned(i + 1, entries.size());
        }
        return findings;
    }

    private void examine(SessionDirectory directory, Findings findings) throws IOException {
        BasicFileAttributes attributes = Disk.lookUp(directory.path());
        if (attributes == null || attributes.isRegularFile()) {
            return;
        }
        if (!attributes.isDirectory() || attributes.isOther()) {
            findings.warnings().add("leaving " + directory.id() + " alone: it is a link or a special file");
            if (Files.isDirectory(directory.path())) {
                findings.linked().add(Snapshot.salvage(directory, "a link"));
                read.add(directory.path());
            } else if (directory.hasGeneratedId() && !Files.exists(directory.path())) {
                // It may have been moved to a disk that is unplugged now.
                findings.linked().add(Snapshot.outOfReach(directory));
            }
            return;
        }
        Snapshot session = directory.buried() == null ? Snapshot.take(directory) : null;
        if (session == null) {
            findings.bare().add(directory);
        } else {
            findings.sessions().add(session);
            read.add(directory.path());
        }
    }

    /** Returns how many entries the root had at the last look. */
    int size() {
        return size;
    }

    /** Makes the next look read whatever takes a removed session's name. */
    void forget(Snapshot session) {
        read.remove(session.directory().path());
    }

    /** The same, and spares that look the grave. */
    void buried(Snapshot session) {
        forget(session);
        read.add(session.directory().grave());
    }

    Path root() {
        return root;
    }
}
