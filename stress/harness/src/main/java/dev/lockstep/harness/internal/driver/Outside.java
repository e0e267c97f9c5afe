package dev.lockstep.harness.internal.driver;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the actors of one schedule use outside the root. Nothing orders those uses, so two actors that meet there are a
 * gap. The exception is a file that is or was in the root: it is followed, and its uses are steps under any name.
 */
public final class Outside {
    private final Map<String, Set<Use>> uses = new HashMap<>();

    private final Set<String> followed = new HashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private final Set<Meeting> meetings = new LinkedHashSet<>();
    private final Set<List<String>> shown = new HashSet<>();
    private final OutsideChanges changes = new OutsideChanges();
    private final String scratch;
    private @Nullable String lasting;

    public enum Access {
        LOOK,
        LIST,
        CHANGE,
        /** Of a directory, by the actor that made it. */
        MAKE,
        /** Of a directory, when one of its names changes. */
        CHANGE_WITHIN;

        private boolean disturbs(Access other) {
            return this == CHANGE || this == MAKE || (this == CHANGE_WITHIN && other == LIST);
        }
    }

    private record Use(String actor, Access access, boolean isStep) {
        boolean meets(Use other) {
            return !actor.equals(other.actor)
                    && !(isStep && other.isStep)
                    && (access.disturbs(other.access) || other.access.disturbs(access));
        }
    }

    private record Meeting(Use first, Use second, String name) {}

    /** The directory holds the root, and starts afresh in each schedule. */
    Outside(Path scratch) {
        this.scratch = scratch + "/";
    }

    /** Records a change, by anyone, of what has this name. */
    public synchronized void changed(String name) {
        if (lasting == null && !name.startsWith(scratch)) {
            lasting = name;
        }
    }

    /** The first thing that was changed which another schedule could meet. */
    public synchronized Optional<String> lasting() {
        return Optional.ofNullable(lasting);
    }

    /**
     * Records a use of an absolute path with no links in it, or of anything else that has a name.
     *
     * @param isStep whether the search orders it, as it does when a link in the root leads there
     */
    public synchronized void used(String actor, String name, Access access, boolean isStep) {
        if (access == Access.CHANGE || access == Access.MAKE) {
            changed(name);
        }
        int slash = name.lastIndexOf('/');
        if (add(name, new Use(actor, access, isStep)) && slash > 0) {
            used(
                    actor,
                    name.substring(0, slash),
                    access == Access.CHANGE || access == Access.MAKE ? Access.CHANGE_WITHIN : Access.LOOK,
                    isStep);
        }
    }

    private boolean add(String name, Use use) {
        Set<Use> earlier = uses.computeIfAbsent(name, unused -> new LinkedHashSet<>());
        if (!earlier.add(use)) {
            return false;
        }
        for (Use other : earlier) {
            if (use.meets(other)) {
                meetings.add(new Meeting(other, use, name));
            }
        }
        return true;
    }

    /** Records a file that holds an actor's output or exit code. */
    public synchronized void output(String actor, String name) {
        outputs.add(name);
        used(actor, name, Access.CHANGE, false);
    }

    public synchronized boolean isOutput(String name) {
        return outputs.contains(name);
    }

    /** A step has shown the actor that a directory exists, so whatever it does in it next comes after its making. */
    public synchronized void showed(String actor, String directory) {
        if (uses.getOrDefault(directory, Set.of()).stream()
                .allMatch(use -> use.isStep() || !use.actor().equals(actor))) {
            shown.add(List.of(actor, directory));
        }
    }

    /** Whether two actors have met at a directory under this one, which one of them made. */
    public synchronized boolean metAtANewFolderIn(Path directory) {
        return meetings.stream()
                .anyMatch(met -> met.name().startsWith(directory + "/")
                        && (met.first().access() == Access.MAKE || met.second().access() == Access.MAKE));
    }

    private boolean isHarmless(Use maker, Use other, String name) {
        return maker.access() == Access.MAKE
                && other.access() != Access.CHANGE
                && other.access() != Access.MAKE
                && shown.contains(List.of(other.actor(), name));
    }

    public OutsideChanges changes() {
        return changes;
    }

    /** Takes a file's {@code device:inode}. */
    public synchronized void follow(String identity) {
        followed.add(identity);
    }

    public synchronized boolean followsAny() {
        return !followed.isEmpty();
    }

    public synchronized boolean follows(String identity) {
        return followed.contains(identity);
    }

    /** One place is enough to name, and the names of the rest may differ in each run. */
    public synchronized List<Gap> gaps() {
        return meetings.stream()
                .filter(met -> !isHarmless(met.first(), met.second(), met.name())
                        && !isHarmless(met.second(), met.first(), met.name()))
                .limit(1)
                .map(met -> Gap.of(
                        Gap.Kind.SHARED_OUTSIDE,
                        met.first().actor() + " and " + met.second().actor() + " share " + met.name()))
                .toList();
    }
}
