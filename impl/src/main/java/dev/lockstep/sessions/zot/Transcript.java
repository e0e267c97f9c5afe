package dev.lockstep.sessions.zot;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A transcript's file as it was just before its first line was read. */
record Transcript(
        Path file, long bytes, FileTime modified, @Nullable Object fileKey) {
    Transcript(Path file, BasicFileAttributes attributes) {
        this(file, attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
    }

    boolean isUnchanged(BasicFileAttributes now) {
        return now.isRegularFile()
                && now.size() == bytes
                && now.lastModifiedTime().equals(modified)
                && Objects.equals(now.fileKey(), fileKey);
    }
}
