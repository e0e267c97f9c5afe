package dev.lockstep.sessions.zot;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** One walk over the store, then one lookup for each working directory. */
final class Search {
    private static final int MAX_DEPTH = 128;

    private final Path root;
    private final MetaLine metaLine = new MetaLine();
    private final Map<String, List<Transcript>> byCwd = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    Search(Path root) {
        this.root = root;
    }

    Scan run() throws IOException {
        if (Folders.exists(root)) {
            walk(root, 0);
        }
        List<StaleDirectory> stale = new ArrayList<>();
        for (Map.Entry<String, List<Transcript>> group : new TreeMap<>(byCwd).entrySet()) {
            WorkingDirectory answer = WorkingDirectory.lookUp(root.getFileSystem(), group.getKey());
            if (answer instanceof WorkingDirectory.Gone) {
                stale.add(new StaleDirectory(root, group.getKey(), group.getValue()));
            } else if (answer instanceof WorkingDirectory.Unclear unclear) {
                warnings.add("preserving sessions for " + group.getKey() + ": " + unclear.cause());
            }
        }
        return new Scan(stale, warnings);
    }

    private void walk(Path folder, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new MalformedFileException(folder, "nested deeper than the limit of " + MAX_DEPTH + " folders");
        }
        for (Path entry : Disk.list(folder)) {
            try {
                visit(entry, depth);
            } catch (NoSuchFileException deletedMeanwhile) {
                // Nothing is left to preserve.
            } catch (IOException e) {
                warnings.add("preserving " + entry + ": " + Causes.describe(e).replace(entry + ": ", ""));
            }
        }
    }

    private void visit(Path entry, int depth) throws IOException {
        BasicFileAttributes attributes = Disk.lookUp(entry);
        if (attributes == null) {
            return;
        }
        if (Folders.isPlain(attributes)) {
            if (depth == 0 && isNamedAsBackup(entry)) {
                throw new MalformedFileException(entry, "a backup folder");
            }
            walk(entry, depth + 1);
        } else if (attributes.isSymbolicLink() || attributes.isDirectory()) {
            throw new MalformedFileException(entry, "a link");
        } else if (entry.toString().endsWith(".jsonl")) {
            // Opening a pipe would wait for ever.
            if (!attributes.isRegularFile()) {
                throw new MalformedFileException(entry, "not a regular file");
            }
            byCwd.computeIfAbsent(metaLine.cwdOf(entry), cwd -> new ArrayList<>())
                    .add(new Transcript(entry, attributes));
        }
    }

    /** zot's own folders in the root are hashes and {@code agents}, so a person made this one. */
    private static boolean isNamedAsBackup(Path folder) {
        String name = String.valueOf(folder.getFileName()).toLowerCase(Locale.ROOT);
        return name.contains("backup") || name.endsWith(".bak");
    }
}
