package dev.lockstep.sessions.locks;

import static dev.lockstep.sessions.locks.LockMode.EXCLUSIVE;
import static dev.lockstep.sessions.locks.LockMode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One contract for the real kernel32 and for its stand-in. */
class WindowsContractTest {
    private Windows windows;
    private FileLocks locks;
    private Path file;

    @BeforeEach
    void createALockFile(@TempDir Path directory, TestReporter reporter) throws IOException {
        windows = Windows.in(directory, reporter);
        locks = windows.locks();
        file = Files.createFile(windows.directory().resolve("a.lock"));
    }

    @Test
    void sharedLocksAdmitEachOtherAndKeepAnExclusiveOneOut() throws IOException {
        try (LockFile first = locks.open(file, LockKind.LEASE);
                LockFile second = locks.open(file, LockKind.LEASE);
                LockFile prune = locks.open(file, LockKind.LEASE)) {
            assertThat(first.tryLock(SHARED)).isTrue();
            assertThat(second.tryLock(SHARED)).isTrue();
            first.close();
            assertThat(prune.tryLock(EXCLUSIVE)).isFalse();
            second.close();
            assertThat(prune.tryLock(EXCLUSIVE)).isTrue();
        }
    }

    @Test
    void twoLocksOfAnyKindExcludeEachOtherInOneThread() throws IOException {
        for (LockKind kind : LockKind.values()) {
            try (LockFile first = open(kind);
                    LockFile second = open(kind)) {
                assertThat(first.tryLock(EXCLUSIVE)).isTrue();
                assertThat(first.tryLock(EXCLUSIVE)).as("%s, again", kind).isTrue();
                assertThat(second.tryLock(EXCLUSIVE)).as("%s, exclusive", kind).isFalse();
                assertThat(second.tryLock(SHARED)).as("%s, shared", kind).isFalse();
                first.close();
                assertThat(second.tryLock(EXCLUSIVE)).as("%s, released", kind).isTrue();
                assertThatThrownBy(() -> first.tryLock(SHARED)).isInstanceOf(IllegalStateException.class);
            }
        }
    }

    @Test
    void aLockThatOneThreadWaitedForIsHeldUntilAnotherClosesIt() throws Exception {
        for (LockKind kind : List.of(LockKind.WRITE, LockKind.DIRECTORY)) {
            try (LockFile first = open(kind);
                    LockFile second = open(kind);
                    LockFile third = open(kind)) {
                first.lock();
                FutureTask<Void> waiting = new FutureTask<>(() -> {
                    second.lock();
                    return null;
                });
                Thread waiter = new Thread(waiting);
                waiter.start();
                first.close();
                waiting.get();
                waiter.join();
                assertThat(third.tryLock(EXCLUSIVE)).as("%s, held", kind).isFalse();
                second.close();
                assertThat(third.tryLock(EXCLUSIVE)).as("%s, released", kind).isTrue();
            }
        }
    }

    @Test
    void eachKindMeetsItsOwnersLockOnItsOwnersByte() throws Exception {
        assertThat(kindsKeptOutByALockAt(0)).containsExactly(LockKind.LEASE, LockKind.WRITE);
        assertThat(kindsKeptOutByALockAt(1)).isEmpty();
        assertThat(kindsKeptOutByALockAt(4294967295L)).containsExactly(LockKind.CONVERSATION);
    }

    private List<LockKind> kindsKeptOutByALockAt(long offset) throws Exception {
        List<LockKind> keptOut = new ArrayList<>();
        long owner = windows.openAsZero(file);
        try {
            windows.kernel().lockByte(owner, offset, Kernel32.LOCKFILE_EXCLUSIVE_LOCK);
            for (LockKind kind : LockKind.values()) {
                try (LockFile lock = open(kind)) {
                    if (!lock.tryLock(EXCLUSIVE)) {
                        keptOut.add(kind);
                    }
                }
            }
        } finally {
            windows.kernel().unlockByte(owner, offset);
            windows.kernel().closeHandle(owner);
        }
        return keptOut;
    }

    @Test
    void aDirectoryLockLeavesNoFileAndFollowsTheDirectoryNotItsSpelling() throws IOException {
        Path root = Files.createDirectory(windows.directory().resolve("root"));
        try (LockFile held = locks.open(root, LockKind.DIRECTORY);
                LockFile same = locks.open(root.resolve("../root"), LockKind.DIRECTORY);
                LockFile other = open(LockKind.DIRECTORY)) {
            held.lock();
            assertThat(same.tryLock(EXCLUSIVE)).isFalse();
            assertThat(other.tryLock(EXCLUSIVE)).isTrue();
            assertThat(held.isCurrent()).isTrue();
            assertThat(root).isEmptyDirectory();
        }
    }

    @Test
    void anOpenWriteLockCannotBeDeleted() throws IOException {
        try (LockFile lock = locks.open(file, LockKind.WRITE)) {
            assertThatThrownBy(() -> Files.delete(file)).isInstanceOf(FileSystemException.class);
            assertThat(lock.isCurrent()).isTrue();
        }
        Files.delete(file);
    }

    @Test
    void aHeldLeaseCanBeDeletedAndIsGoneAfterTheLastClose() throws IOException {
        try (LockFile lease = locks.open(file, LockKind.LEASE)) {
            lease.lock();
            Files.delete(file);
        }
        assertThat(windows.directory()).isEmptyDirectory();
    }

    @Test
    void aDeletedLeaseKeepsItsNameWhileItIsOpen() throws IOException {
        assumeFalse(OS.WINDOWS.isCurrentOs() && !Windows.isWine(), "Recent Windows frees the name at once on NTFS");
        try (LockFile lease = locks.open(file, LockKind.LEASE)) {
            Files.delete(file);
            assertThat(windows.directory()).isNotEmptyDirectory();
        }
    }

    @Test
    void aDeletedLeaseIsNotCurrentAndCannotBeOpenedAgain() throws IOException {
        assumeFalse(Windows.isWine(), "Wine reopens a file whose deletion is pending");
        try (LockFile lease = locks.open(file, LockKind.LEASE)) {
            Files.delete(file);
            assertThat(lease.isCurrent()).isFalse();
            assertThatThrownBy(() -> locks.open(file, LockKind.LEASE))
                    .isInstanceOfAny(AccessDeniedException.class, NoSuchFileException.class);
        }
    }

    @Test
    void aLockIsNotCurrentOnceItsNameIsGoneOrAnotherFilesName() throws IOException {
        try (LockFile lock = locks.open(file, LockKind.CONVERSATION)) {
            assertThat(lock.isCurrent()).isTrue();
            Files.move(file, file.resolveSibling("moved"));
            assertThat(lock.isCurrent()).isFalse();
            Files.createFile(file);
            assertThat(lock.isCurrent()).isFalse();
        }
    }

    @Test
    void anOpenFileCannotBeReplaced() throws IOException {
        Path other = Files.createFile(file.resolveSibling("other"));
        try (LockFile lease = locks.open(file, LockKind.LEASE)) {
            assertThatThrownBy(() -> Files.move(other, file, StandardCopyOption.ATOMIC_MOVE))
                    .isInstanceOf(AccessDeniedException.class);
        }
    }

    @Test
    void aMissingFileIsNotCreatedAndADirectoryIsNoLockFile() {
        for (String missing : List.of("missing", "missing/lease.lock")) {
            assertThatThrownBy(() -> locks.open(file.resolveSibling(missing), LockKind.LEASE))
                    .isInstanceOf(NoSuchFileException.class);
        }
        assertThatThrownBy(() -> locks.open(windows.directory(), LockKind.LEASE))
                .isInstanceOf(LockUnavailableException.class);
    }

    @Test
    void aPathOfOver260CharactersCanBeLocked() throws IOException {
        Path directory = Files.createDirectory(file.resolveSibling("d".repeat(200)));
        try (LockFile lock = locks.open(Files.createFile(directory.resolve("f".repeat(100))), LockKind.LEASE)) {
            assertThat(lock.tryLock(SHARED)).isTrue();
        }
    }

    private LockFile open(LockKind kind) throws IOException {
        return locks.open(kind == LockKind.DIRECTORY ? windows.directory() : file, kind);
    }
}
