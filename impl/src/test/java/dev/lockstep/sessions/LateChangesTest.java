package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.OpenedLock;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What another process can do between a look and the step that relies on it. */
class LateChangesTest extends StoreTestBase {
    /** Gives each lock file of the kind a successor, between its opening and its locking. */
    private SessionStore replacing(LockKind replaced) {
        return new SessionStore(root, StoreFiles.CLOCK, new FileLocks() {
            @Override
            public LockFile open(Path path, LockKind kind) throws IOException {
                LockFile file = FileLocks.system().open(path, kind);
                if (kind == replaced) {
                    Files.delete(path);
                    Files.createFile(path);
                }
                return file;
            }

            @Override
            public int capacity() {
                return 1;
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "WRITE"})
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file cannot be replaced")
    void aLockOnAFileThatWasReplacedLetsNobodyIn(LockKind kind) throws IOException {
        files.old("old");
        var before = files.contents();

        try (SessionStore late = replacing(kind)) {
            assertThat(catchThrowable(() -> {
                        late.continueSession("old");
                        late.rename("old", "New");
                    }))
                    .as("refusal under a lock that excludes nobody")
                    .isInstanceOf(SessionRefusedException.class);
        }
        assertThat(files.contents())
                .as("the session, with the other process's lock file")
                .isEqualTo(before);
    }

    @Test
    void aLockFileThatAnotherMadeFirstIsNotTakenForOurs() throws IOException {
        Path lease = files.old("old").resolve("lease.lock");
        var missed = new AtomicBoolean();
        var locks = new FaultyLocks((path, kind) -> {
            if (!missed.getAndSet(true)) {
                throw new NoSuchFileException(path.toString());
            }
        });

        OpenedLock.creating(locks, lease, LockKind.LEASE).withdraw();

        assertThat(lease).as("a lock file that we did not make").exists();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "WRITE"})
    void pruneRemovesNothingUnderALockThatItCouldNotOpen(LockKind vanishing) throws IOException {
        files.old("old");

        PruneReport report = storeWith((path, kind) -> {
                    if (kind == vanishing) {
                        throw new NoSuchFileException(path.toString());
                    }
                })
                .prune(StoreFiles.MONTH, PruneMode.REMOVE);

        assertThat(reasons(report.failed()))
                .as("failures without the lock")
                .containsEntry("old", "its lock files were removed by another process");
    }

    /** Holds nothing but a lease, and is two days old. */
    private Path abandoned() throws IOException {
        files.session("recent", StoreFiles.RECENT, null, 0);
        Path directory = Files.createDirectory(root.resolve("slow"));
        Files.createFile(directory.resolve("lease.lock"));
        return Files.setLastModifiedTime(directory, FileTime.from(StoreFiles.NOW.minus(Duration.ofDays(2))));
    }

    @Test
    void aDirectoryThatGetsItsMetadataAtTheLastMomentKeepsItsLease() throws IOException {
        Path slow = abandoned();

        storeWith((path, kind) -> {
                    if (path.startsWith(slow)) {
                        Files.copy(root.resolve("recent/metadata.json"), slow.resolve("metadata.json"));
                    }
                })
                .prune(StoreFiles.MONTH, PruneMode.REMOVE);

        assertThat(slow.resolve("lease.lock"))
                .as("the lease of a session that came to life")
                .exists();
    }

    @Test
    void aDirectoryThatGetsItsMetadataAfterTheScanCausesNoWarning() throws IOException {
        Path slow = abandoned();

        PruneReport report = store.prune(StoreFiles.MONTH, PruneMode.REMOVE, new PruneListener() {
            @Override
            public void scanned(int done, int total) {
                if (done == total) {
                    assertThat(root.resolve("recent/metadata.json")
                                    .toFile()
                                    .renameTo(slow.resolve("metadata.json").toFile()))
                            .isTrue();
                }
            }
        });

        assertThat(report.warnings())
                .as("warnings about a session that is whole")
                .isEmpty();
    }

    @Test
    void aPruneThatIsCancelledDuringItsScanRemovesNothing() throws IOException {
        Path slow = abandoned();

        store.prune(StoreFiles.MONTH, PruneMode.REMOVE, new PruneListener() {
            private boolean cancelled;

            @Override
            public void scanned(int done, int total) {
                cancelled = done == total;
            }

            @Override
            public boolean isCancelled() {
                return cancelled;
            }
        });

        assertThat(slow).as("a leftover after a cancel").exists();
    }

    @Test
    void aFileThatShrinksIsReadToItsEndOnce() throws IOException {
        var reads = new AtomicInteger();
        var shrunk = (SeekableByteChannel) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SeekableByteChannel.class},
                (channel, method, arguments) -> {
                    assertThat(reads.incrementAndGet())
                            .as("reads of a file that has ended")
                            .isOne();
                    return -1;
                });

        assertThat(Disk.read(shrunk, 10)).isEmpty();
    }
}
