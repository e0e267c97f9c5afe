package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * The marks of one run, and who has seen them. They add no conflicts, since that would undo the reduction, unless the
 * search has found that someone goes by them and watches their subject.
 */
public final class Marks {
    private static final Footprint CLOCK =
            new Footprint.Builder().write(Footprint.key(0, "clock")).build();

    private static final long NOTES = Footprint.key(0, "notes");
    private static final Footprint NOTE_ORDER =
            new Footprint.Builder().write(NOTES).build();
    private static final long OUTSIDE_TIMES = Footprint.key(0, "times outside the root");

    private final Outside outside;
    private final Set<Long> watched;
    private final boolean everyReadCounts;
    private final Map<Inode, Map<Long, Mark>> times = new HashMap<>();
    private final Map<Inode, Map<Path, Mark>> entries = new HashMap<>();
    private final Map<Inode, BitSet> readSinceChange = new HashMap<>();
    private final Map<Inode, List<Mark>> reads = new HashMap<>();
    private final Map<Inode, List<Mark>> looks = new HashMap<>();
    private final Map<Integer, Set<Mark>> timesSeenBy = new HashMap<>();
    private final Set<Mark> listed = new HashSet<>();
    private final Map<String, List<Mark>> outsideTimes = new HashMap<>();
    private final List<Mark> notes = new ArrayList<>();
    private final Map<Long, Integer> counts = new HashMap<>();

    /** The times that someone may have seen, and those of them that someone is known to have asked for. */
    private final Set<Mark> timesShown = new HashSet<>();

    private final Set<Mark> timesAskedFor = new HashSet<>();
    private boolean notesShown;

    /** What set a time. A later mark replaces only one of its own cause, since they set different times. */
    enum Cause {
        MADE,
        WRITTEN,
        SET,
        RENAMED,
        READ
    }

    /** The step that leaves or sees a mark. */
    record At(int step, int actor, Footprint.Builder footprint) {}

    Marks(Set<Long> watched, boolean everyReadCounts, Outside outside) {
        this.outside = outside;
        this.watched = watched;
        this.everyReadCounts = everyReadCounts;
    }

    void stamp(At at, Inode inode, Cause cause) {
        Part part = cause == Cause.READ ? Part.ACCESS_TIME : Part.TIME_ORDER;
        leaveOn(inode, mark(at, inode.part(part), cause.name(), CLOCK));
        if (cause != Cause.READ) {
            readSinceChange.remove(inode);
        }
    }

    /** Takes the files outside the root that the actor changed in the step, or on its way to the next. */
    void stampOutside(At at, List<String> files) {
        files.forEach(file ->
                outsideTimes.computeIfAbsent(file, unused -> new ArrayList<>()).add(next(at, OUTSIDE_TIMES, CLOCK)));
    }

    void note(At at) {
        notes.add(next(at, NOTES, NOTE_ORDER));
    }

    /** An invariant has got the notes in their order. */
    public void showNotes() {
        notesShown = true;
    }

    private Mark next(At at, long subject, Footprint scale) {
        return mark(
                at,
                subject,
                counts.merge(Footprint.key(subject, at.actor()), 1, Integer::sum)
                        .toString(),
                scale);
    }

    /** Most mounts set the access time only at the first read after a change. Any actor's read may be that one. */
    boolean readCounts(int actor, Inode inode) {
        BitSet readers = readSinceChange.get(inode);
        return everyReadCounts || readers == null || !readers.get(actor);
    }

    void read(At at, Inode inode) {
        if (readCounts(at.actor(), inode)) {
            readSinceChange.computeIfAbsent(inode, unused -> new BitSet()).set(at.actor());
            stamp(at, inode, Cause.READ);
            long accessTime = inode.part(Part.ACCESS_TIME);
            add(reads, inode, at, new Footprint.Builder().update(accessTime).build());
        }
    }

    /** Whether a read sets the access time depends on the writes before it, those of other bytes too. */
    void slice(At at, Inode inode, boolean writes) {
        long bytes = inode.part(Part.BYTES);
        var builder = new Footprint.Builder();
        Footprint scale = (writes ? builder.update(bytes) : builder.read(bytes)).build();
        leaveOn(inode, mark(at, inode.part(Part.ACCESS_TIME), writes ? "slice written" : "slice read", scale));
    }

    private void leaveOn(Inode inode, Mark mark) {
        times.computeIfAbsent(inode, unused -> new HashMap<>()).put(mark.name(), mark);
    }

    void lookAtTimes(At at, Inode inode) {
        if (!outsideTimes.isEmpty()) {
            outside.changes().lookAt(inode.fingerprint.identity());
        }
        timesSeenBy
                .computeIfAbsent(at.actor(), unused -> new HashSet<>())
                .addAll(times.getOrDefault(inode, Map.of()).values());
        add(
                looks,
                inode,
                at,
                new Footprint.Builder().read(inode.part(Part.ACCESS_TIME)).build());
    }

    private void add(Map<Inode, List<Mark>> marks, Inode inode, At at, Footprint scale) {
        List<Mark> earlier = marks.computeIfAbsent(inode, unused -> new ArrayList<>());
        if (!earlier.isEmpty() && earlier.get(earlier.size() - 1).step() == at.step()) {
            return;
        }
        long nth = earlier.stream().filter(mark -> mark.actor() == at.actor()).count();
        earlier.add(mark(at, inode.part(Part.ACCESS_TIME), (marks == reads ? "read " : "look ") + nth, scale));
    }

    void enter(At at, Place place, Inode inode) {
        long order = place.directory().part(Part.LISTING_ORDER);
        Mark mark = mark(
                at,
                order,
                Long.toString(inode.id),
                new Footprint.Builder().write(order).build());
        entries.computeIfAbsent(place.directory(), unused -> new HashMap<>()).put(place.name(), mark);
    }

    void list(Inode directory) {
        listed.addAll(entriesOf(directory));
    }

    private List<Mark> entriesOf(Inode directory) {
        return entries.getOrDefault(directory, Map.of()).entrySet().stream()
                .filter(entry -> directory.names.isEmpty() || directory.entries.containsKey(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    private Mark mark(At at, long subject, String what, Footprint scale) {
        if (watched.contains(subject)) {
            at.footprint().add(scale);
        }
        return new Mark(at.step(), at.actor(), Footprint.key(Footprint.key(subject, at.actor()), what), subject, scale);
    }

    public Set<Mark> seenByActors(IntPredicate mayHaveReadTimes) {
        Set<Mark> seen = new HashSet<>(listed);
        timesSeenBy.forEach((actor, marks) -> seen.addAll(mayHaveReadTimes.test(actor) ? marks : Set.of()));
        reads.forEach((inode, readers) -> {
            List<Mark> lookers = looks.getOrDefault(inode, List.of()).stream()
                    .filter(look -> mayHaveReadTimes.test(look.actor()))
                    .toList();
            if (!lookers.isEmpty()) {
                seen.addAll(lookers);
                seen.addAll(readers);
            }
        });
        seen.addAll(outsideTimesOf(outside.changes()::wasLookedAt));
        shown(seen, true);
        return seen;
    }

    /** The marks that are left on the disk, and that a check which looked at so much has seen. */
    public Set<Mark> seenWith(Sight sight) {
        Set<Mark> seen = new HashSet<>();
        times.forEach((inode, marks) -> {
            String file = inode.fingerprint.identity();
            boolean mayExist = !inode.names.isEmpty() || inode.foreign || outside.follows(file);
            if (mayExist && sight.timesOf().test(file)) {
                seen.addAll(marks.values());
            }
        });
        for (Inode directory : entries.keySet()) {
            if (!directory.names.isEmpty() && sight.listingOf().test(directory.fingerprint.identity())) {
                seen.addAll(entriesOf(directory));
            }
        }
        seen.addAll(outsideTimesOf(sight.timesOf()));
        boolean unwatched = sight.equals(Sight.EVERYTHING);
        seen.addAll(unwatched && notesShown ? notes : List.of());
        shown(seen, !unwatched);
        return seen;
    }

    private List<Mark> outsideTimesOf(Predicate<String> files) {
        return outsideTimes.entrySet().stream()
                .filter(file -> files.test(file.getKey()))
                .flatMap(file -> file.getValue().stream())
                .toList();
    }

    private void shown(Set<Mark> seen, boolean askedFor) {
        List<Mark> stamps =
                seen.stream().filter(mark -> mark.scale().equals(CLOCK)).toList();
        timesShown.addAll(stamps);
        timesAskedFor.addAll(askedFor ? stamps : List.of());
    }

    public boolean showedTimesOfTwoActors() {
        return areOfTwoActors(timesAskedFor);
    }

    boolean showedAnOutsideTimeBesideAnothers() {
        return areOfTwoActors(timesShown) && timesShown.stream().anyMatch(mark -> mark.subject() == OUTSIDE_TIMES);
    }

    private static boolean areOfTwoActors(Set<Mark> marks) {
        return marks.stream().map(Mark::actor).distinct().count() > 1;
    }
}
