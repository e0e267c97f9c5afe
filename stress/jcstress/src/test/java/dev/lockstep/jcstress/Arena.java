package dev.lockstep.jcstress;

import dev.lockstep.sessions.NoSuchSessionException;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.SessionRefusedException;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** One sample's store: an old session with two events. Each actor has a store of its own, as a process would. */
final class Arena {
    static final String ROOT_PROPERTY = "lockstep.jcstress.root";
    private static final long MAX_HEAD_START_NANOS = 600_000;

    interface Action {
        String run(SessionStore store) throws IOException;
    }

    final StoreFiles files;
    final SessionStore first;
    final SessionStore second;
    private final long headStart = ThreadLocalRandom.current().nextLong(-MAX_HEAD_START_NANOS, MAX_HEAD_START_NANOS);

    Arena() {
        try {
            files = new StoreFiles(Files.createTempDirectory(Path.of(System.getProperty(ROOT_PROPERTY)), "store"));
            files.old("old");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        first = files.open();
        second = files.open();
    }

    String asFirst(Action action) {
        return act(first, headStart, action);
    }

    String asSecond(Action action) {
        return act(second, -headStart, action);
    }

    /** Started together, the shorter operation would nearly always win. A random offset spreads the overlaps. */
    private static String act(SessionStore store, long delay, Action action) {
        for (long start = System.nanoTime(); System.nanoTime() - start < delay; ) {
            Thread.onSpinWait();
        }
        try {
            return action.run(store);
        } catch (SessionRefusedException | NoSuchSessionException e) {
            return "refused";
        } catch (IOException e) {
            return "error " + e.getClass().getSimpleName();
        }
    }

    /** Prunes, and says what the report says of the old session. */
    static String prune(SessionStore store) throws IOException {
        PruneReport report = store.prune(StoreFiles.MONTH, PruneMode.REMOVE);
        if (!report.failed().isEmpty()) {
            return "failed";
        }
        return report.removed().isEmpty() ? "left" : "removed";
    }

    /** Describes the disk without the store's help, as "id:events" for each directory, and deletes it. */
    String finish() {
        first.close();
        second.close();
        try {
            List<String> sessions = new ArrayList<>();
            for (String id : files.names()) {
                sessions.add(id + ":" + describe(files.root().resolve(id)));
            }
            Tree.under(files.root()).delete();
            Files.delete(files.root());
            return sessions.isEmpty() ? "empty" : String.join(" ", sessions);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String describe(Path session) throws IOException {
        if (!Files.exists(session.resolve("metadata.json")) || !Files.exists(session.resolve("events.jsonl"))) {
            return "debris";
        }
        List<String> lines = Files.readAllLines(session.resolve("events.jsonl"));
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).contains("\"sequence\":" + (i + 1) + ",")) {
                return "misnumbered";
            }
        }
        boolean counted = Files.readString(session.resolve("metadata.json"))
                .matches("(?s).*\"eventCount\": " + lines.size() + "\\D.*");
        return counted ? String.valueOf(lines.size()) : "miscounted";
    }
}
