package dev.lockstep.harness.internal.ptrace;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A process's descriptors for watched files, and the files on which it may hold {@code fcntl} locks. */
final class DescriptorTable {
    private final Map<Integer, OpenFile> files = new TreeMap<>();
    private final Set<String> processLocks = new HashSet<>();

    /** A child gets the descriptors, and with them the {@code flock} locks, but no {@code fcntl} lock. */
    DescriptorTable inherited() {
        var copy = new DescriptorTable();
        copy.files.putAll(files);
        return copy;
    }

    @Nullable
    OpenFile get(int descriptor) {
        return files.get(descriptor);
    }

    void put(int descriptor, OpenFile file) {
        files.put(descriptor, file);
    }

    List<OpenFile> select(IntPredicate descriptors) {
        return files.entrySet().stream()
                .filter(entry -> descriptors.test(entry.getKey()))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
    }

    /** Closing any descriptor of a file drops all of the process's {@code fcntl} locks on that file. */
    void close(IntPredicate descriptors) {
        select(descriptors).forEach(file -> processLocks.remove(file.identity));
        files.keySet().removeIf(descriptors::test);
    }

    boolean hasProcessLock(OpenFile file) {
        return processLocks.contains(file.identity);
    }

    void setProcessLock(OpenFile file, boolean held) {
        if (held) {
            processLocks.add(file.identity);
        } else {
            processLocks.remove(file.identity);
        }
    }
}
