package dev.lockstep.scenarios.support;

import static dev.lockstep.harness.StepMatcher.open;
import static dev.lockstep.harness.StepMatcher.secondTime;

import dev.lockstep.harness.StepMatcher;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The stores that the tests start from, and the places in a prune of them where a test stops it. */
public final class Stores {
    /** The plan has probed the lease of "old", and removal has not taken it yet. */
    public static final StepMatcher AFTER_THE_PLAN = secondTime(open("store/old/lease.lock"));

    private Stores() {}

    /** Writes "old" and its parent "parent", both old enough to remove. */
    public static void oldWithParent(StoreFiles files) throws IOException {
        files.old("parent");
        files.old("old", "parent");
    }

    /** Writes "grandparent", "parent" and "old", all old enough to remove. */
    public static void threeDeep(StoreFiles files) throws IOException {
        files.old("grandparent");
        files.old("parent", "grandparent");
        files.old("old", "parent");
    }

    /** Is {@link #oldWithParent} with all that "old" can hold: a blob, a link out of the store and a torn last line. */
    public static void cluttered(StoreFiles files) throws IOException {
        oldWithParent(files);
        Path old = files.root().resolve("old");
        Files.writeString(
                Files.createDirectories(old.resolve("checkpoints/blobs")).resolve("abc"), "blob");
        Files.createFile(
                Files.createDirectory(files.root().resolveSibling("outside")).resolve("precious"));
        Files.createSymbolicLink(old.resolve("link"), Path.of("../../outside"));
        Files.writeString(old.resolve("events.jsonl"), Files.readString(old.resolve("events.jsonl")) + "{\"id\":");
    }

    /** Is {@link #oldWithParent} before anybody has locked "old", so that the actors race to make its lock files. */
    public static void withoutLockFiles(StoreFiles files) throws IOException {
        oldWithParent(files);
        Files.delete(files.root().resolve("old/lease.lock"));
        Files.delete(files.root().resolve("old/session.lock"));
    }
}
