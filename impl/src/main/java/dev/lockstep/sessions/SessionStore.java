package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.prune.Pruner;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Zero's session store, safe beside other processes and threads.
 *
 * <p>A session that this store creates, writes, continues or uses as a parent is <em>held</em>: no prune removes it
 * until {@link #release}, {@link #close} or the end of the process. A method that needs to hold a session throws
 * {@link SessionRefusedException} if prune was there first. An id that is not valid gives an {@link
 * IllegalArgumentException}.
 */
public final class SessionStore implements AutoCloseable {
    /** The youngest age that prune accepts. It covers writers that take no lease. */
    public static final Duration MINIMUM_AGE = Duration.ofHours(24);

    private final Path root;
    private final Clock clock;
    private final FileLocks locks;
    private final Leases leases;
    private final Catalogue catalogue;
    private final Creation creation;
    private final Reads reads;
    private final Writes writes;
    private final Offspring offspring;

    /** Opens the store at a root, which need not exist yet. */
    public SessionStore(Path root, Clock clock, FileLocks locks) {
        this.root = root;
        this.clock = clock;
        this.locks = locks;
        leases = new Leases(locks);
        catalogue = new Catalogue(root);
        creation = new Creation(root, clock, leases);
        reads = new Reads(leases);
        writes = new Writes(clock, locks, leases);
        offspring = new Offspring(leases, creation, writes, catalogue);
    }

    /** Opens the store with the system's clock and locks. */
    public static SessionStore open(Path root) {
        return new SessionStore(root, Clock.systemUTC(), FileLocks.system());
    }

    /** Creates a session with no events. */
    public Session create(NewSession draft) throws IOException {
        return creation.create(draft);
    }

    /** Creates a session that only names its parent. Its kind and its root are the draft's to give. */
    public Session createUnder(String parentId, NewSession draft) throws IOException {
        return offspring.createUnder(catalogue.directory(parentId), draft);
    }

    /** Copies a session's events, less its usage records, and its blobs. The parent is not written. */
    public Session fork(String parentId, NewSession draft) throws IOException {
        return offspring.fork(catalogue.directory(parentId), draft);
    }

    /** Creates a child, and records it in both logs. */
    public Session createChild(String parentId, NewSession draft, String prompt) throws IOException {
        return offspring.child(catalogue.directory(parentId), draft, prompt);
    }

    /** Returns the one session that implements a spec from a source session, creating it if there is none. */
    public Session implementSpec(String sourceId, String specId, NewSession draft) throws IOException {
        if (specId.isBlank()) {
            throw new IllegalArgumentException("a spec implementation needs a spec id");
        }
        return offspring.implementSpec(catalogue.directory(sourceId), specId, draft);
    }

    /**
     * Appends an event and syncs it. After a refusal nothing was written; after an I/O error the event may or may not
     * be in the log.
     *
     * @param payload maps, lists, strings, numbers, booleans and nulls
     */
    public Event append(String id, String type, Map<String, ?> payload) throws IOException {
        return writes.append(listed(id), type, payload);
    }

    /** Changes the title, and leaves {@code updatedAt} alone. */
    public Session rename(String id, String title) throws IOException {
        if (title.isBlank()) {
            throw new IllegalArgumentException("the title is empty");
        }
        return writes.rename(listed(id), title);
    }

    /** Keeps a writer from making lock files in a directory that is not a session yet. */
    private SessionDirectory listed(String id) throws IOException {
        SessionDirectory directory = catalogue.directory(id);
        if (!directory.exists() || !directory.hasMetadata()) {
            throw new NoSuchSessionException(id);
        }
        return directory;
    }

    /** Reads the log as it is, without holding the session. One that does not exist reads as empty. */
    public List<Event> readRaw(String id) throws IOException {
        return Reads.raw(catalogue.directory(id));
    }

    /**
     * Holds a session and reads its log with the last compaction applied. One that does not exist reads as empty, so
     * use {@link #continueSession} before writing to it.
     *
     * @throws BadCompactionException if the compaction cannot be applied
     */
    public List<Event> readRehydrated(String id) throws IOException {
        return reads.rehydrated(catalogue.directory(id));
    }

    /** Holds a session and returns its whole history, or refuses. */
    public Continuation continueSession(String id) throws IOException {
        return reads.continuation(catalogue.directory(id));
    }

    /** Lets prune have a session again. Does nothing for one that is not held. */
    public void release(String id) {
        leases.release(id);
    }

    /**
     * Reads a session's metadata, without holding it.
     *
     * @throws NoSuchSessionException if it is not listed
     */
    public Session get(String id) throws IOException {
        return catalogue.get(id);
    }

    /** Lists the sessions, newest first. Each one whose metadata cannot be used gives a warning instead. */
    public List<Session> list(Consumer<String> warnings) throws IOException {
        return catalogue.list(warnings);
    }

    /** Returns a session's ancestors, oldest first, and then itself. Fails on a missing ancestor or a cycle. */
    public List<Session> lineage(String id) throws IOException {
        return catalogue.lineage(id);
    }

    /** Returns a session and its descendants, each before its children. Fails where {@link #lineage} does. */
    public List<TreeEntry> tree(String id) throws IOException {
        return catalogue.tree(id);
    }

    /** Prunes with no listener. */
    public PruneReport prune(Duration olderThan, PruneMode mode) throws IOException {
        return prune(olderThan, mode, new PruneListener() {});
    }

    /**
     * Removes the sessions that are older than the age and that nothing needs. A second prune waits for the first.
     *
     * @throws IllegalArgumentException if the age is under {@link #MINIMUM_AGE}
     */
    public PruneReport prune(Duration olderThan, PruneMode mode, PruneListener listener) throws IOException {
        if (olderThan.compareTo(MINIMUM_AGE) < 0) {
            throw new IllegalArgumentException("prune needs an age of at least one day, not " + olderThan);
        }
        return new Pruner(root, locks, mode, listener).prune(clock.instant(), olderThan);
    }

    /** Releases every session that this store holds. */
    @Override
    public void close() {
        leases.releaseAll();
    }
}
