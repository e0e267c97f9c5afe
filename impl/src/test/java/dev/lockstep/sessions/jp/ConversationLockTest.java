package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.fixtures.JpFiles.FUTURE;
import static dev.lockstep.sessions.fixtures.JpFiles.conversation;
import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.hold;
import static dev.lockstep.sessions.fixtures.JpFiles.lockFile;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ConversationLockTest extends InAWorkspace {
    private Path folder;

    @BeforeEach
    void oneExpiredConversation() throws IOException {
        folder = expired(local, "1-notes");
    }

    @Test
    void aConversationStaysWhileItsLockIsHeldAndGoesAfterwards() throws IOException {
        try (LockFile turn = hold(user, 1)) {
            PruneReport report = files.prune();

            assertThat(folder).as("a conversation whose lock is held").exists();
            assertKept(report, "open in a jp process");
            assertKept(files.prune(FileLocks.system(), PruneMode.DRY_RUN), "open in a jp process");
        }
        files.prune();
        assertThat(folder).doesNotExist();
    }

    @Test
    void aLockInTheWorkspaceCountsEvenBesideAFreeOneInTheUserStore() throws IOException {
        write(lockFile(user, 1), "");

        try (LockFile turn = hold(local, 1)) {
            files.prune();
        }

        assertThat(folder).as("a conversation locked in the other store").exists();
    }

    @Test
    void usesTheWorkspacesLockFileIfThatIsTheOnlyOne() throws IOException {
        write(lockFile(local, 1), "");

        files.prune();

        assertThat(lockFile(user, 1)).as("a second lock file").doesNotExist();
        assertThat(lockFile(local, 1)).as("a lock file that jp made").exists();
        assertThat(folder).doesNotExist();
    }

    @Test
    void makesALockFileInTheUserStoreAndNeverUnlinksIt() throws IOException {
        files.prune();

        assertThat(lockFile(user, 1)).as("the lock file after the removal").exists();
        assertThat(local.resolve("locks")).doesNotExist();
        hold(user, 1).close();
    }

    @Test
    void whereThereIsNoUserStoreItLocksInTheWorkspaceAndLeavesNothingThere() throws IOException {
        Files.delete(user);
        List<Path> opened = new ArrayList<>();

        files.prune(new FaultyLocks((path, kind) -> opened.add(path)), PruneMode.REMOVE);

        assertThat(opened).containsOnly(lockFile(local, 1));
        assertThat(local.resolve("locks")).as("lock files in the project").doesNotExist();
        assertThat(user).doesNotExist();
        assertThat(folder).doesNotExist();
    }

    @Test
    void theWorkspacesLockFileOfAConversationThatStaysIsNeverUnlinked() throws IOException {
        Files.delete(user);

        pruneInterruptedBy((path, kind) -> conversation(local, "1-notes", "null"));

        assertThat(lockFile(local, 1))
                .as("the lock file of a kept conversation")
                .exists();
    }

    @Test
    void aLockFileThatAppearsInTheOtherStoreKeepsTheConversation() throws IOException {
        expired(local, "2");
        FileLocks locks = new FaultyLocks((path, kind) -> {
            if (path.equals(lockFile(user, 2))) {
                write(lockFile(local, 1), "");
            }
        });

        files.prune(locks, PruneMode.REMOVE);

        assertThat(folder).as("a conversation with a new lock file").exists();
    }

    @Test
    void aLockThatCannotBeTakenKeepsTheConversation() throws IOException {
        PruneReport report = pruneInterruptedBy((path, kind) -> {
            throw new LockUnavailableException(path.toString(), "No locks available");
        });

        assertThat(folder).as("a conversation whose lock cannot be taken").exists();
        assertKept(report, "No locks available");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file keeps its name")
    void aLockOnAFileThatJpHasUnlinkedCountsForNothing() throws IOException {
        write(lockFile(user, 1), "");
        FileLocks replacedAfterOpening = new FileLocks() {
            @Override
            public LockFile open(Path path, LockKind kind) throws IOException {
                LockFile opened = FileLocks.system().open(path, kind);
                Files.delete(path);
                Files.createFile(path);
                return opened;
            }

            @Override
            public int capacity() {
                return 1;
            }
        };

        files.prune(replacedAfterOpening, PruneMode.REMOVE);

        assertThat(folder).as("a conversation whose lock file was replaced").exists();
    }

    @Test
    void theLockIsStillHeldWhenTheNextOneIsOpened() throws IOException {
        expired(local, "2");
        AtomicBoolean refused = new AtomicBoolean();
        FileLocks locks = new FaultyLocks((path, kind) -> {
            if (path.equals(lockFile(user, 2))) {
                refused.set(catchThrowable(() -> hold(user, 1).close()) instanceof IllegalStateException);
            }
        });

        files.prune(locks, PruneMode.REMOVE);

        assertThat(refused).as("a turn is refused until the removal").isTrue();
    }

    @Test
    void anExpiryClearedAfterTheScanKeepsTheConversation() throws IOException {
        PruneReport report = pruneInterruptedBy((path, kind) -> conversation(local, "1-notes", "null"));

        assertThat(folder).as("a conversation whose expiry was cleared").exists();
        assertKept(report, "updated while pruning");
    }

    @Test
    void aCopyMadeAfterTheScanHasASay() throws IOException {
        pruneInterruptedBy((path, kind) -> conversation(user, "1-notes", FUTURE));

        assertThat(folder).as("a conversation with a new, unexpired copy").exists();
    }

    @Test
    void aFolderRenamedAfterTheScanIsFoundByItsNumber() throws IOException {
        PruneReport report = pruneInterruptedBy((path, kind) -> Files.move(folder, folder.resolveSibling("1-plans")));

        assertThat(report.removed()).extracting(Entry::sessionId).containsExactly("1");
        assertThat(folder.getParent()).isEmptyDirectory();
    }

    @Test
    void batchesSmallerThanThePlanStillRemoveEverything() throws IOException {
        for (int id = 2; id <= 5; id++) {
            expired(user, Integer.toString(id));
        }

        assertThat(files.prune(new FaultyLocks((path, kind) -> {}, 4), PruneMode.REMOVE)
                        .removed())
                .hasSize(5);
    }
}
