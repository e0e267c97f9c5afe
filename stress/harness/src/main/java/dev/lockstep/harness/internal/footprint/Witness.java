package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.internal.footprint.Inode.Part;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the steps that an each-step invariant can tell apart conflict, so that it meets the states between them. */
final class Witness {
    private static final long WHOLE_ROOT = Footprint.key(0, "every state");

    private final FileTree tree;
    private final boolean all;
    private final @Nullable PathMatcher parts;
    private final List<PathMatcher> ignored;

    Witness(FileTree tree, StatesToMeet states) {
        this.tree = tree;
        all = states instanceof StatesToMeet.All;
        parts = states instanceof StatesToMeet.OfEach each ? matcher(each.glob()) : null;
        ignored = states instanceof StatesToMeet.OfEach each
                ? each.ignoring().stream().map(Witness::matcher).toList()
                : List.of();
    }

    private static PathMatcher matcher(String glob) {
        return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    }

    /** An open file may have another name by now than the one it was opened by. */
    boolean ignores(@Nullable Place place) {
        if (place == null || ignored.isEmpty()) {
            return place == null;
        }
        Inode inode = place.inode();
        Path path = inode == null || inode.names.size() != 1 ? place.path() : tree.pathOf(inode);
        return path != null
                && (inode == null || inode.names.size() < 2)
                && ignored.stream().anyMatch(glob -> glob.matches(tree.root.relativize(path)));
    }

    /** Call it both before and after the tree learns of a change, which may move the inode to another part. */
    void changed(Inode inode, boolean renamed, Footprint.Builder footprint) {
        if (parts != null && !markParts(parts, inode, footprint) && renamed && inode.isDirectory) {
            footprint.write(WHOLE_ROOT);
        }
    }

    private boolean markParts(PathMatcher matcher, Inode inode, Footprint.Builder footprint) {
        Path path = tree.pathOf(inode);
        boolean found = path != null && matcher.matches(tree.root.relativize(path));
        if (found) {
            footprint.write(inode.part(Part.STATE)).read(WHOLE_ROOT);
        }
        for (Inode.Name name : inode.names) {
            found |= markParts(matcher, name.directory(), footprint);
        }
        return found;
    }

    /** An invariant may ask who has ended, but the order of two ends leaves the disk the same. */
    void stepped(boolean changedOrNoted, boolean ended, Footprint.Builder footprint) {
        if (all && changedOrNoted) {
            footprint.write(WHOLE_ROOT);
        } else if (all && ended) {
            footprint.read(WHOLE_ROOT);
        }
    }
}
