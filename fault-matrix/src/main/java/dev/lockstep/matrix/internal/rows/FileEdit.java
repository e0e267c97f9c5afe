package dev.lockstep.matrix.internal.rows;

import org.jspecify.annotations.Nullable;

/** A file's text before and after an edit; null where the file does not exist. The path is relative to the root. */
public record FileEdit(
        String path, @Nullable String before, @Nullable String after) {
    public FileEdit withoutChange() {
        return new FileEdit(path, before, before);
    }

    public FileEdit reversed() {
        return new FileEdit(path, after, before);
    }
}
