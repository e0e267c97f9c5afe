package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** All that a command could learn from a small tree of plain files. Taking it leaves their access times alone. */
final class Portrait {
    private static final int MOST_FILES = 500;
    private static final long MOST_BYTES = 4 << 20;

    /** Places in a {@code struct statx}: from its attributes to its mode, its size and blocks, and its four times. */
    private static final int ATTRIBUTES = 8;

    private static final int AFTER_THE_MODE = 30;
    private static final int SIZE = 40;
    private static final int AFTER_THE_BLOCKS = 56;
    private static final List<Integer> TIMES = List.of(64, 80, 96, 112);

    /** Sorted by their paths. */
    final List<Entry> entries = new ArrayList<>();

    private final Path directory;
    private final RawFiles files;
    private final Map<String, Integer> placeByIdentity = new HashMap<>();
    private final MessageDigest digest;
    private long bytes;
    private String contents = "";

    /**
     * @param path is relative to the directory
     * @param times those of its last access, birth, change and modification
     */
    record Entry(
            Path path, RawFiles.Status status, List<Long> times, List<String> listing, ByteArrayOutputStream bytes) {
        String identity() {
            return status.identity();
        }
    }

    private Portrait(Path directory, RawFiles files) {
        this.directory = directory;
        this.files = files;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    /**
     * Is empty for a tree that is large, or that holds a link, a special file or an extended attribute. It has no inode
     * numbers, so it needs tmpfs: there, a file that holds one differs in every run.
     */
    static Optional<Portrait> of(Path directory) {
        try (var files = new RawFiles()) {
            var portrait = new Portrait(directory, files);
            return files.isOnTmpfs(RawFiles.raw(directory.toString())) && portrait.add(directory.toFile())
                    ? Optional.of(portrait)
                    : Optional.empty();
        }
    }

    /** Hashes all but the times and the order of listings. */
    String contents() {
        contents = contents.isEmpty() ? HexFormat.of().formatHex(digest.digest()) : contents;
        return contents;
    }

    private boolean add(File file) {
        String path = RawFiles.raw(file.getPath());
        RawFiles.Status status = files.lstat(path);
        ByteBuffer statx = files.statx(path);
        if (status == null || statx == null || entries.size() >= MOST_FILES || files.hasExtendedAttributes(path)) {
            return false;
        }
        String[] names = status.isDirectory() ? file.list() : new String[0];
        bytes += status.size();
        if (names == null || bytes > MOST_BYTES) {
            return false;
        }
        List<String> sorted = Stream.of(names).sorted().toList();
        int firstLink = placeByIdentity.computeIfAbsent(status.identity(), unused -> entries.size());
        digest.update((firstLink + "/" + String.join("/", sorted) + "\0").getBytes(StandardCharsets.UTF_8));
        digest.update(statx.slice(ATTRIBUTES, AFTER_THE_MODE - ATTRIBUTES));
        digest.update(statx.slice(SIZE, AFTER_THE_BLOCKS - SIZE));
        List<Long> times = TIMES.stream()
                .map(at -> TimeUnit.SECONDS.toNanos(statx.getLong(at)) + statx.getInt(at + Long.BYTES))
                .toList();
        // Such a time does not fit into nanoseconds.
        if (TIMES.stream()
                .anyMatch(at -> Math.abs(statx.getLong(at)) >= TimeUnit.NANOSECONDS.toSeconds(Long.MAX_VALUE))) {
            return false;
        }
        var entry = new Entry(
                directory.relativize(file.toPath()), status, times, List.of(names), new ByteArrayOutputStream(0));
        entries.add(entry);
        if (status.isDirectory()) {
            return sorted.stream().allMatch(name -> add(new File(file, name)));
        }
        boolean isRead = status.isRegular() && files.readUnseen(path, Long.MAX_VALUE, entry.bytes()::writeBytes);
        digest.update(entry.bytes().toByteArray());
        return isRead;
    }
}
