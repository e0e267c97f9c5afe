package dev.lockstep.harness.internal.ptrace.process;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A process's descriptors for watched files, and the files on which it may hold {@code fcntl} locks. */
public final class DescriptorTable {
    /** Stands for the program that the process runs, which a child inherits and an exec gives up. */
    public static final int PROGRAM = Integer.MIN_VALUE;

    private static final int FIRST_MAP = -1000;

    private final Map<Integer, OpenFile> files = new TreeMap<>();
    private final Set<String> processLocks = new HashSet<>();

    /** The process's shared maps of watched files. */
    public final List<SharedMap> maps = new ArrayList<>();

    /** Whether it has the filter that stops a process with such a map at every call. */
    public boolean stopsAtEveryCall;

    /** A map keeps its file open, and its {@code flock} with it. So it has a descriptor too, which no program can name. */
    public record SharedMap(long start, long length, long offset, OpenFile file, int descriptor) {}

    /** The latest map that holds this address. */
    public @Nullable SharedMap mapAt(long address) {
        return maps.stream()
                .filter(each -> address >= each.start() && address - each.start() < each.length())
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    public void map(long start, long length, long offset, OpenFile file) {
        int descriptor = maps.stream().mapToInt(SharedMap::descriptor).min().orElse(FIRST_MAP) - 1;
        maps.add(new SharedMap(start, length, offset, file, descriptor));
        files.put(descriptor, file);
    }

    /** Whether a descriptor is one that a program has, and not that of a map or of the program itself. */
    public static boolean isReal(int descriptor) {
        return descriptor >= 0;
    }

    /** A child gets the descriptors, and with them the {@code flock} locks, but no {@code fcntl} lock. */
    public DescriptorTable inherited() {
        var copy = new DescriptorTable();
        copy.files.putAll(files);
        copy.maps.addAll(maps);
        copy.stopsAtEveryCall = stopsAtEveryCall;
        return copy;
    }

    @Nullable
    public OpenFile get(int descriptor) {
        return files.get(descriptor);
    }

    public void put(int descriptor, OpenFile file) {
        files.put(descriptor, file);
    }

    public List<OpenFile> select(IntPredicate descriptors) {
        List<OpenFile> chosen = new ArrayList<>(0);
        files.forEach((descriptor, file) -> {
            if (descriptors.test(descriptor) && !chosen.contains(file)) {
                chosen.add(file);
            }
        });
        return chosen;
    }

    public int descriptorOf(OpenFile file) {
        return files.entrySet().stream()
                .filter(entry -> entry.getValue().equals(file))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /** Closing any descriptor of a file drops all of the process's {@code fcntl} locks on that file. */
    public void close(IntPredicate descriptors) {
        select(descriptors.and(DescriptorTable::isReal)).forEach(file -> processLocks.remove(file.identity));
        files.keySet().removeIf(descriptors::test);
        maps.removeIf(map -> descriptors.test(map.descriptor()));
    }

    public boolean hasProcessLock(OpenFile file) {
        return processLocks.contains(file.identity);
    }

    public void setProcessLock(OpenFile file, boolean held) {
        if (held) {
            processLocks.add(file.identity);
        } else {
            processLocks.remove(file.identity);
        }
    }
}
