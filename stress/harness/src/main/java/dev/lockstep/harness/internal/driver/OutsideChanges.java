package dev.lockstep.harness.internal.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What native actors have changed outside the root, other than their output. Nobody else uses those files, but their
 * times show when it happened, and a kill can come before it. A file is named by its {@code device:inode}.
 */
public final class OutsideChanges {
    private final Map<String, List<String>> untaken = new HashMap<>();
    private final Set<String> stamped = new HashSet<>();
    private final Set<String> lookedAt = new HashSet<>();

    /** The file is null if the change has left none. */
    public synchronized void changed(String actor, @Nullable String file) {
        List<String> files = untaken.computeIfAbsent(actor, unused -> new ArrayList<>());
        if (file != null && !files.contains(file)) {
            files.add(file);
            stamped.add(file);
        }
    }

    /** Returns the files that the actor has changed since this was last asked. */
    public synchronized List<String> take(String actor) {
        List<String> files = untaken.replace(actor, new ArrayList<>());
        return files == null ? List.of() : files;
    }

    public synchronized boolean any() {
        return !untaken.isEmpty();
    }

    public synchronized boolean anyBy(String actor) {
        return untaken.containsKey(actor);
    }

    /** An actor has asked for the file's times. */
    public synchronized void lookAt(String file) {
        if (stamped.contains(file)) {
            lookedAt.add(file);
        }
    }

    public synchronized boolean wasLookedAt(String file) {
        return lookedAt.contains(file);
    }
}
