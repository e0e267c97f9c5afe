package dev.lockstep.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A few seeded file operations, which run alike on a real disk and under the harness. Those that fail are passed over. */
record RandomProgram(long seed) implements Program<List<String>> {
    private static final List<String> FILES = List.of("a", "b", "c", "d/a", "d/b", "e/a");
    private static final List<String> FOLDERS = List.of(".", "d", "e");
    private static final int MOST_OPERATIONS = 8;

    static void setUp(Path root) throws IOException {
        Files.writeString(root.resolve("a"), "A".repeat(100));
        Files.writeString(root.resolve("b"), "B".repeat(5000));
        Files.writeString(Files.createDirectory(root.resolve("d")).resolve("a"), "D".repeat(100));
    }

    @Override
    public List<String> run(Context context) {
        return runIn(context.root(), () -> {});
    }

    /** Returns what it did. It ends after a random number of operations, which is where the power is cut. */
    List<String> runIn(Path root, Runnable afterEach) {
        var random = new SplittableRandom(seed);
        List<String> done = new ArrayList<>();
        int operations = 1 + random.nextInt(MOST_OPERATIONS);
        while (done.size() < operations) {
            try {
                done.add(operate(root, random, (char) ('f' + done.size())));
                afterEach.run();
            } catch (IOException refused) {
                // Another is drawn, the same in both runs.
            }
        }
        return done;
    }

    private static String operate(Path root, SplittableRandom random, char letter) throws IOException {
        String name = FILES.get(random.nextInt(FILES.size()));
        String other = FILES.get(random.nextInt(FILES.size()));
        String folder = FOLDERS.get(random.nextInt(FOLDERS.size()));
        int length = random.nextInt(3) == 0 ? 5000 : 50;
        byte[] bytes = String.valueOf(letter).repeat(length).getBytes(StandardCharsets.UTF_8);
        Path file = root.resolve(name);
        String verb = List.of(
                        "append",
                        "append",
                        "append-synced",
                        "overwrite",
                        "rewrite",
                        "truncate",
                        "rename",
                        "rename",
                        "link",
                        "delete",
                        "mkdir",
                        "fsync",
                        "fdatasync",
                        "fsync-folder")
                .get(random.nextInt(14));
        switch (verb) {
            case "append" -> write(file, bytes, CREATE, APPEND);
            case "append-synced" -> write(file, bytes, APPEND, DSYNC);
            case "overwrite" -> write(file, bytes, WRITE);
            case "rewrite" -> write(file, bytes, WRITE, StandardOpenOption.TRUNCATE_EXISTING);
            case "truncate" -> use(file, channel -> channel.truncate(20), WRITE);
            case "rename" -> Files.move(file, root.resolve(other), StandardCopyOption.ATOMIC_MOVE);
            case "link" -> Files.createLink(root.resolve(other), file);
            case "delete" -> Files.delete(file);
            case "mkdir" -> Files.createDirectory(root.resolve(folder));
            case "fsync-folder" -> use(root.resolve(folder), channel -> channel.force(true));
            default -> use(file, channel -> channel.force(verb.equals("fsync")));
        }
        return switch (verb) {
            case "mkdir", "fsync-folder" -> verb + " " + folder;
            case "rename", "link" -> verb + " " + name + " " + other;
            case "append", "append-synced", "overwrite", "rewrite" -> verb + " " + name + " " + letter + "*" + length;
            default -> verb + " " + name;
        };
    }

    private interface Use {
        void accept(FileChannel channel) throws IOException;
    }

    private static void write(Path file, byte[] bytes, OpenOption... options) throws IOException {
        use(file, channel -> channel.write(ByteBuffer.wrap(bytes)), options);
    }

    private static void use(Path file, Use use, OpenOption... options) throws IOException {
        try (FileChannel channel = FileChannel.open(file, options)) {
            use.accept(channel);
        }
    }
}
