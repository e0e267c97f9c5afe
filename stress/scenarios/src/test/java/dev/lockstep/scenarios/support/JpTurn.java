package dev.lockstep.scenarios.support;

import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.lockFile;
import static dev.lockstep.sessions.fixtures.JpFiles.metadata;
import static dev.lockstep.sessions.fixtures.JpFiles.session;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.State;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A model of one jp turn in conversation 1. Like jp, it trusts the lock that it gets, and releases it by closing the
 * file and then unlinking it.
 */
public enum JpTurn implements Program<String> {
    /** Writes events, and leaves the conversation expired. */
    WRITES,
    /** Gives it a new title, which renames its folders, and leaves it expired. */
    RETITLES,
    CLEARS_THE_EXPIRY,
    ACTIVATES;

    public static final String DONE = "done";
    public static final String BUSY = "refused: locked";
    public static final String GONE = "refused: no such conversation";
    public static final String INTERRUPTED = "failed: the conversation vanished during the turn";
    /** The label of the pause between reading the conversation and writing it. */
    public static final String THINKING = "thinking";

    @Override
    public String run(Context context) throws IOException {
        JpFiles files = new JpFiles(context.root());
        Path lockFile = Stream.of(lockFile(files.user(), 1), lockFile(files.local(), 1))
                .filter(Files::exists)
                .findFirst()
                .orElse(lockFile(files.user(), 1));
        JpFiles.write(lockFile, "");
        String result;
        try (SteppedLock lock = context.flock(lockFile)) {
            if (!lock.tryLock(LockHandle.Mode.EXCLUSIVE)) {
                return BUSY;
            }
            result = converse(context, files);
        }
        Files.deleteIfExists(lockFile);
        return result;
    }

    private String converse(Context context, JpFiles files) throws IOException {
        List<Path> copies = copies(files);
        if (copies.isEmpty()) {
            return GONE;
        }
        context.pause(THINKING);
        try {
            act(files, copies);
            return DONE;
        } catch (NoSuchFileException vanished) {
            return INTERRUPTED;
        }
    }

    /** Returns an actor that takes this turn once another jp has done something else. */
    public Program<String> after(Program<?> earlier) {
        return context -> {
            earlier.run(context);
            return run(context);
        };
    }

    /** Returns the folders of conversation 1 that jp can see. */
    public static List<Path> copies(JpFiles files) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path store : List.of(files.local(), files.user())) {
            try (Stream<Path> entries = Files.list(store.resolve("conversations"))) {
                entries.filter(entry -> entry.getFileName().toString().startsWith("1-"))
                        .forEach(copies::add);
            }
        }
        return copies;
    }

    private void act(JpFiles files, List<Path> copies) throws IOException {
        for (Path copy : copies) {
            // It creates nothing, so it fails if the conversation was taken from under it.
            Files.writeString(copy.resolve("events.json"), "[1]\n", StandardOpenOption.WRITE);
            if (this == RETITLES) {
                Files.move(copy, copy.resolveSibling("1-plans"), StandardCopyOption.ATOMIC_MOVE);
            } else if (this == CLEARS_THE_EXPIRY) {
                Files.writeString(copy.resolve("metadata.json"), metadata("null"));
            }
        }
        if (this == ACTIVATES) {
            session(files.user(), "terminal", 1);
        }
    }

    /** Writes conversation 1, expired. The first copy is in the user store, and a second in the workspace. */
    public static JpFiles withExpiredCopies(Path root, int copies) throws IOException {
        JpFiles files = JpFiles.create(root);
        Files.createDirectory(files.local().resolve("conversations"));
        if (copies == 2) {
            expired(files.local(), "1-notes");
        }
        expired(files.user(), "1-notes");
        Files.createDirectory(files.user().resolve("locks"));
        Files.createDirectory(files.user().resolve("sessions"));
        return files;
    }

    /** The invariant that jp never sees half a conversation. */
    public static void seesOnlyWholeCopies(State state) throws IOException {
        for (Path copy : copies(new JpFiles(state.root()))) {
            assertThat(List.of(copy.resolve("metadata.json"), copy.resolve("events.json")))
                    .as("the files of a conversation that jp can see")
                    .allMatch(Files::exists);
        }
    }
}
