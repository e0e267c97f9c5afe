package dev.lockstep.sessions.jp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A workspace with an empty user store. */
abstract class InAWorkspace {
    Path home;
    JpFiles files;
    Path local;
    Path user;

    @BeforeEach
    void createStores(@TempDir Path temporary) throws IOException {
        home = temporary.toRealPath();
        files = JpFiles.create(home);
        local = files.local();
        user = Files.createDirectories(files.user());
    }

    /** Prunes, and acts as another process after the scan and before the first lock is opened. */
    PruneReport pruneInterruptedBy(FaultyLocks.BeforeOpen action) throws IOException {
        AtomicBoolean acted = new AtomicBoolean();
        FileLocks locks = new FaultyLocks((path, kind) -> {
            if (!acted.getAndSet(true)) {
                action.run(path, kind);
            }
        });
        PruneReport report = files.prune(locks, PruneMode.REMOVE);
        assertThat(acted).as("prune opened a lock").isTrue();
        return report;
    }

    static void assertKept(PruneReport report, String reason) {
        assertThat(report.removed()).isEmpty();
        assertThat(report.failed()).isEmpty();
        assertThat(report.kept())
                .singleElement()
                .extracting(Entry::reason)
                .asString()
                .contains(reason);
    }
}
