package dev.lockstep.harness.internal.driver;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the actors of one schedule use outside the root. Nothing orders those uses, so two actors that meet there are a
 * gap. The exception is a file that is or was in the root: it is followed, and its uses are steps under any name.
 */
public final class Outside {
    private final Map<String, Set<Use>> uses = new HashMap<>();

    private final Set<String> followed = new HashSet<>();
    private final Set<Gap> gaps = new LinkedHashSet<>();

    public enum Access {
        LOOK,
        LIST,
        CHANGE,
        /** Of a directory, when one of its names changes. */
        CHANGE_WITHIN;

        private boolean disturbs(Access other) {
            return this == CHANGE || (this == CHANGE_WITHIN && other == LIST);
        }
    }

    private record Use(String actor, Access access, boolean isStep) {
        boolean meets(Use other) {
            return !actor.equals(other.actor)
                    && !(isStep && other.isStep)
                    && (access.disturbs(other.access) || other.access.disturbs(access));
        }
    }

    /**
     * Records a use of an absolute path with no links in it, or of anything else that has a name.
     *
     * @param isStep whether the search orders it, as it does when a link in the root leads there
     */
    public synchronized void used(String actor, String name, Access access, boolean isStep) {
        int slash = name.lastIndexOf('/');
        if (add(name, new Use(actor, access, isStep)) && slash > 0) {
            used(actor, name.substring(0, slash), access == Access.CHANGE ? Access.CHANGE_WITHIN : Access.LOOK, isStep);
        }
    }

    private boolean add(String name, Use use) {
        Set<Use> earlier = uses.computeIfAbsent(name, unused -> new LinkedHashSet<>());
        if (!earlier.add(use)) {
            return false;
        }
        for (Use other : earlier) {
            if (use.meets(other)) {
                meet(other.actor(), use.actor(), name);
            }
        }
        return true;
    }

    /** One place is enough to name, and the names of the rest may differ in each run. */
    private void meet(String first, String second, String name) {
        if (gaps.stream().noneMatch(gap -> gap.kind() == Gap.Kind.SHARED_OUTSIDE)) {
            gaps.add(Gap.of(Gap.Kind.SHARED_OUTSIDE, first + " and " + second + " share " + name));
        }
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

    public synchronized List<Gap> gaps() {
        return List.copyOf(gaps);
    }
}
