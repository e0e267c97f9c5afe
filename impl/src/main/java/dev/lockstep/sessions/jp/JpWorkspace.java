package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** A jp workspace: its {@code .jp} folder, and the user's own store for it. */
public final class JpWorkspace {
    private final Path folder;
    private final Path userData;
    private final Clock clock;
    private final FileLocks locks;

    private JpWorkspace(Path folder, Path userData, Clock clock, FileLocks locks) {
        this.folder = folder;
        this.userData = userData;
        this.clock = clock;
        this.locks = locks;
    }

    /**
     * Finds the nearest folder that holds {@code .jp}, from {@code start} upward.
     *
     * @param userData jp's data folder, which holds {@code workspace}. It must be the one that jp uses, since the locks
     *     and the active conversations are there.
     * @throws IOException if {@code start} does not exist, or a folder on the way cannot be looked into
     */
    public static Optional<JpWorkspace> find(Path start, Path userData, Clock clock, FileLocks locks)
            throws IOException {
        for (Path folder = start.toRealPath(); folder != null; folder = folder.getParent()) {
            if (Stores.isStore(folder.resolve(Stores.WORKSPACE_STORE))) {
                return Optional.of(new JpWorkspace(folder, userData.toAbsolutePath(), clock, locks));
            }
        }
        return Optional.empty();
    }

    /**
     * Removes each expired conversation that is neither active nor locked. In the report, an entry's id is the
     * conversation's number, and its time is that of its last activation.
     *
     * @throws IOException if the stores cannot be found or listed; no conversation has been removed then
     */
    public PruneReport prune(PruneMode mode) throws IOException {
        return new Sweep(Stores.locate(folder, userData), locks, mode, clock.instant()).run();
    }
}
