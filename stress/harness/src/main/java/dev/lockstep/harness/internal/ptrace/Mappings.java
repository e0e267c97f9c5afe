package dev.lockstep.harness.internal.ptrace;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The files that one actor has mapped. A read-only mapping is one read, as long as nobody else changes the file in
 * place afterwards: the later reads are not calls, so they cannot be ordered against that change.
 */
final class Mappings implements AutoCloseable {
    private static final Set<Mappings> OF_ALL_ACTORS = ConcurrentHashMap.newKeySet();

    private final Map<String, Long> pins = new ConcurrentHashMap<>();
    private final RawFiles files;
    private final Consumer<String> unmodelled;

    Mappings(RawFiles files, Consumer<String> unmodelled) {
        this.files = files;
        this.unmodelled = unmodelled;
    }

    void mapped(Task task, int descriptor, OpenFile file) {
        pins.computeIfAbsent(file.identity, identity -> files.pin(task.proc("fd/" + descriptor)));
        OF_ALL_ACTORS.add(this);
    }

    void changed(String identity, String shownName) {
        if (OF_ALL_ACTORS.stream().anyMatch(other -> !other.equals(this) && other.pins.containsKey(identity))) {
            unmodelled.accept("changed " + shownName + " after another actor had mapped it with mmap");
        }
    }

    @Override
    public void close() {
        OF_ALL_ACTORS.remove(this);
        pins.values().stream().filter(pin -> pin >= 0).forEach(Libc::close);
        pins.clear();
    }
}
