package com.example.cache;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** A directory with a file for each key. Processes may share it; each uses it from one thread. */
public final class Cache {
    private final Path directory;

    public Cache(Path directory) {
        this.directory = directory;
    }

    public Optional<String> get(String key) throws IOException {
        try (FileChannel lockFile = openLockFile()) {
            lockFile.lock();
            return Optional.of(Files.readString(directory.resolve(key + ".entry")));
        } catch (NoSuchFileException miss) {
            return Optional.empty();
        }
    }

    public void put(String key, String value) throws IOException {
        try (FileChannel lockFile = openLockFile()) {
            lockFile.lock();
            Files.writeString(directory.resolve(key + ".entry"), value);
        }
    }

    public void sweep(Instant cutoff) throws IOException {
        try (FileChannel lockFile = openLockFile()) {
            lockFile.lock();
            deleteOlderThan(cutoff);
        }
    }

    private void deleteOlderThan(Instant cutoff) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, "*.entry")) {
            for (Path entry : entries) {
                if (Files.getLastModifiedTime(entry).toInstant().isBefore(cutoff)) {
                    Files.delete(entry);
                }
            }
        }
    }

    private FileChannel openLockFile() throws IOException {
        return FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
    }
}
