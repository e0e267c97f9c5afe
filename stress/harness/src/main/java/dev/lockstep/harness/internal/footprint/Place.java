package dev.lockstep.harness.internal.footprint;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a path leads.
 *
 * @param path has no links in it, but for its last name
 * @param directory holds the last name that was looked up
 * @param inode is null if the path leads nowhere
 */
record Place(Path path, Inode directory, @Nullable Inode inode) {
    Path name() {
        return Objects.requireNonNullElse(path.getFileName(), path);
    }
}
