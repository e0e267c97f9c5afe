package dev.lockstep.harness.internal.footprint;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files that each actor has mapped with {@code MAP_SHARED}. It may read them after any of its steps. Whether it has
 * written one shows in the bytes.
 */
final class SharedMaps implements AutoCloseable {
    /** A larger file counts as written after every step. */
    private static final int MOST_BYTES_COMPARED = 4 << 20;

    private final Map<Integer, Map<Inode, Shared>> byActor = new HashMap<>();

    /** The file stays open, since it may lose its name. It is null if the actor cannot write it, or we cannot read it. */
    record Shared(
            Place place,
            Inode inode,
            boolean writable,
            @Nullable FileChannel file) {
        /** Is empty if the bytes are not known. */
        Optional<ByteBuffer> bytes() {
            try {
                if (file == null || file.size() > MOST_BYTES_COMPARED) {
                    return Optional.empty();
                }
                ByteBuffer bytes = ByteBuffer.allocate((int) file.size());
                file.read(bytes, 0);
                return Optional.of(bytes.flip());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void add(int actor, Place place, Inode inode, @Nullable Path path, boolean writable) {
        Map<Inode, Shared> maps = byActor.computeIfAbsent(actor, unused -> new LinkedHashMap<>());
        Shared known = maps.get(inode);
        if (known == null || (writable && !known.writable())) {
            maps.put(inode, new Shared(place, inode, writable, writable ? open(path) : null));
        }
    }

    private static @Nullable FileChannel open(@Nullable Path path) {
        try {
            return path == null ? null : FileChannel.open(path);
        } catch (IOException notForThisUser) {
            return null;
        }
    }

    Collection<Shared> of(int actor) {
        return byActor.getOrDefault(actor, Map.of()).values();
    }

    boolean isEmpty() {
        return byActor.isEmpty();
    }

    @Override
    public void close() {
        for (Shared map : byActor.values().stream()
                .flatMap(maps -> maps.values().stream())
                .toList()) {
            try {
                if (map.file() != null) {
                    map.file().close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
