package dev.lockstep.sessions.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class FlockTest {
    @TempDir
    Path directory;

    private final FileLocks locks = new Flock();

    private static boolean flockCommandGets(String mode, Path file) throws Exception {
        return new ProcessBuilder("flock", "-n", mode, file.toString(), "true")
                        .start()
                        .waitFor()
                == 0;
    }

    @Test
    void conflictsWithTheFlockCommand() throws Exception {
        Path file = Files.createFile(directory.resolve("lease.lock"));
        try (LockFile lock = locks.open(file, LockKind.LEASE)) {
            assertThat(lock.tryLock(LockMode.SHARED)).isTrue();
            // This would drop an fcntl lock.
            Files.readAllBytes(file);

            assertThat(flockCommandGets("-s", file)).isTrue();
            assertThat(flockCommandGets("-x", file)).isFalse();
        }
        assertThat(flockCommandGets("-x", file)).isTrue();
    }

    @Test
    void knowsWhenItsFileWasReplaced() throws IOException {
        Path file = Files.createFile(directory.resolve("lease.lock"));
        try (LockFile lock = locks.open(file, LockKind.LEASE)) {
            assertThat(lock.isCurrent()).as("a file that still has its name").isTrue();
            Files.delete(file);
            assertThat(lock.isCurrent()).isFalse();
            Files.createFile(file);
            assertThat(lock.isCurrent()).isFalse();
        }
    }

    @Test
    void opensAPathThatTheLocaleCannotDecode() throws IOException {
        Path file = Files.createFile(Path.of(URI.create(directory.toUri() + "caf%E9+%20%F0%9F%9A%80")));

        try (LockFile lock = locks.open(file, LockKind.LEASE)) {
            assertThat(lock.isCurrent()).isTrue();
        }
    }

    @Test
    void doesNotFollowALink() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), Files.createFile(directory.resolve("file")));

        assertThatThrownBy(() -> locks.open(link, LockKind.LEASE)).isInstanceOf(LockUnavailableException.class);
    }

    @Test
    void theLockThatWaitsIsExclusive() throws Exception {
        Path file = Files.createFile(directory.resolve("session.lock"));

        try (LockFile lock = locks.open(file, LockKind.WRITE)) {
            lock.lock();

            assertThat(flockCommandGets("-s", file))
                    .as("a shared lock beside a writer's")
                    .isFalse();
        }
    }
}
