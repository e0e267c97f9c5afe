package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes again what a set-up has left, with the same virtual times and the same listings. The kernel sets a file's birth
 * and change times, so the work is done in the order of those.
 */
final class Replica {
    private static final int ACCESSED = 0;
    private static final int BORN = 1;
    private static final int CHANGED = 2;
    private static final int MODIFIED = 3;
    private static final int PERMISSIONS = 07777;

    private final VirtualClock.Past past;
    private final String contents;
    private final List<Item> items;

    /** By the reading of the clock at which each is due, and then in the order of {@link Deed}. */
    private final SortedMap<Long, List<Work>> work = new TreeMap<>();

    /** An entry of a portrait, with virtual times. */
    private record Item(Path path, int mode, List<Long> times, List<String> listing, String bytes) {
        boolean isDirectory() {
            return mode >> 12 == 4;
        }
    }

    private enum Deed {
        MAKE,
        PLACE,
        FINISH,
        READ
    }

    private record Work(Deed deed, Item item) {}

    /** Names are placed from the end of a listing, since tmpfs lists the newest first. */
    Replica(Portrait portrait, VirtualClock clock) {
        past = clock.past();
        contents = portrait.contents();
        items = itemsOf(portrait, clock);
        Map<Path, Item> byPath = items.stream().collect(Collectors.toMap(Item::path, item -> item));
        for (Item item : items) {
            long placed = item.times().get(BORN);
            due(placed, Deed.MAKE, item);
            if (item.path().getNameCount() == 1) {
                due(placed, Deed.PLACE, item);
            }
            for (int index = item.listing().size() - 1; index >= 0; index--) {
                Item child = requireNonNull(
                        byPath.get(item.path().resolve(item.listing().get(index))));
                placed = Math.max(placed, child.times().get(BORN));
                due(placed, Deed.PLACE, child);
            }
            due(item.times().get(CHANGED), Deed.FINISH, item);
            if (isReadLast(item)) {
                due(item.times().get(ACCESSED), Deed.READ, item);
            }
        }
        work.values().forEach(some -> some.sort(Comparator.comparing(Work::deed)));
    }

    /** Leaves out the directory itself and the clock's own file. */
    private static List<Item> itemsOf(Portrait portrait, VirtualClock clock) {
        return portrait.entries.stream()
                .skip(1)
                .filter(entry -> !entry.path().toString().equals(World.CLOCK))
                .map(entry -> new Item(
                        entry.path(),
                        entry.status().mode(),
                        entry.times().stream().map(clock::virtualOf).toList(),
                        entry.listing(),
                        entry.bytes().toString(StandardCharsets.ISO_8859_1)))
                .toList();
    }

    private boolean isReadLast(Item item) {
        return item.times().get(ACCESSED) > item.times().get(CHANGED)
                && past.stamps().containsKey(item.times().get(ACCESSED));
    }

    /** What is older than the first stamp is there already. */
    private void due(long reading, Deed deed, Item item) {
        if (past.stamps().containsKey(reading)) {
            work.computeIfAbsent(reading, unused -> new ArrayList<>()).add(new Work(deed, item));
        }
    }

    /** Whether a program could not tell the two apart, but by their inode numbers. */
    boolean isLike(Replica other) {
        return contents.equals(other.contents)
                && items.equals(other.items)
                && past.now() == other.past.now()
                && past.ticks() == other.past.ticks();
    }

    /** Takes the directory that holds an empty root. */
    void makeIn(Path directory, VirtualClock clock) throws IOException {
        Map<Path, Path> aside = new HashMap<>();
        Map<Long, Long> realByReading = new HashMap<>();
        int made = 0;
        for (Map.Entry<Long, Long> stamp : stampsInUse().entrySet()) {
            realByReading.put(stamp.getKey(), clock.stampAs(stamp.getKey(), stamp.getValue()));
            for (Work next : work.getOrDefault(stamp.getKey(), List.of())) {
                Item item = next.item();
                Path now = locate(directory, item.path(), aside);
                switch (next.deed()) {
                    case MAKE -> aside.put(item.path(), make(directory.resolve("new." + made++), item));
                    case PLACE -> {
                        aside.remove(item.path());
                        Files.move(now, locate(directory, item.path(), aside), StandardCopyOption.ATOMIC_MOVE);
                    }
                    case FINISH -> finish(now, item, realByReading);
                    case READ -> read(now, item);
                }
            }
        }
        clock.continueFrom(past);
    }

    private SortedMap<Long, Long> stampsInUse() {
        var stamps = new TreeMap<>(past.stamps());
        stamps.keySet()
                .retainAll(items.stream().flatMap(item -> item.times().stream()).collect(Collectors.toSet()));
        return stamps;
    }

    private static Path locate(Path directory, Path path, Map<Path, Path> aside) {
        Path parent = path.getParent();
        Path made = aside.get(path);
        return made != null
                ? made
                : (parent == null ? directory : locate(directory, parent, aside)).resolve(path.getFileName());
    }

    private static Path make(Path file, Item item) throws IOException {
        return item.isDirectory()
                ? Files.createDirectory(file)
                : Files.writeString(file, item.bytes(), StandardCharsets.ISO_8859_1);
    }

    private void finish(Path file, Item item, Map<Long, Long> realByReading) throws IOException {
        IntFunction<@Nullable FileTime> real = which -> {
            long time = item.times().get(which);
            boolean isKept = (which == ACCESSED && isReadLast(item))
                    || (time == item.times().get(BORN) && !past.stamps().containsKey(time));
            return isKept ? null : FileTime.from(realByReading.getOrDefault(time, time), TimeUnit.NANOSECONDS);
        };
        Files.getFileAttributeView(file, BasicFileAttributeView.class)
                .setTimes(real.apply(MODIFIED), real.apply(ACCESSED), null);
        Files.setAttribute(file, "unix:mode", item.mode() & PERMISSIONS);
    }

    private static void read(Path file, Item item) throws IOException {
        if (item.isDirectory()) {
            try (Stream<Path> names = Files.list(file)) {
                names.forEach(name -> {});
            }
        } else {
            Files.readAllBytes(file);
        }
    }
}
