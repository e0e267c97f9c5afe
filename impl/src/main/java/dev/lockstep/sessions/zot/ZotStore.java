package dev.lockstep.sessions.zot;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.internal.prune.Ledger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/**
 * zot's transcripts. Pruning takes two calls, so that a person can choose in between.
 *
 * <p>A project on an unmounted volume looks deleted: a transcript holds nothing that tells the two apart.
 */
public final class ZotStore {
    private final Path root;
    private final Clock clock;

    /**
     * Touches nothing on disk.
     *
     * @param root zot's {@code sessions} folder; working directories are looked up on its file system
     * @param clock dates the report
     */
    public ZotStore(Path root, Clock clock) {
        this.root = root.toAbsolutePath();
        this.clock = clock;
    }

    /**
     * Reads the first line of each transcript, and changes nothing. A missing root is an empty store.
     *
     * @throws IOException if the root cannot be listed
     */
    public Scan scan() throws IOException {
        return new Search(root).run();
    }

    /**
     * Deletes the transcripts of the chosen directories, unless a directory is back or a transcript has changed since
     * the scan. The report has an entry for each transcript: its id is its path under the root, and its title is its
     * working directory.
     *
     * @throws IllegalArgumentException if a directory comes from a scan of another root
     */
    public PruneReport prune(List<StaleDirectory> chosen, PruneMode mode) {
        for (StaleDirectory directory : chosen) {
            if (!directory.root().equals(root)) {
                throw new IllegalArgumentException(directory.cwd() + " was found in " + directory.root());
            }
        }
        Ledger ledger = new Ledger();
        chosen.stream().distinct().forEach(new Deletion(root, mode, ledger)::delete);
        return ledger.report(clock.instant(), mode);
    }
}
