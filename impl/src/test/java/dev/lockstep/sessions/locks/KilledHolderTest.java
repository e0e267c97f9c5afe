package dev.lockstep.sessions.locks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** This platform's real locks, across two processes. */
@Tag("stress")
class KilledHolderTest {

    /** Holds a lease and its directory until it is killed, or its parent ends. */
    static final class Holder {
        public static void main(String[] arguments) throws IOException {
            Path file = Path.of(arguments[0]);
            try (LockFile lease = FileLocks.system().open(file, LockKind.LEASE);
                    LockFile directory = FileLocks.system().open(file.getParent(), LockKind.DIRECTORY)) {
                System.out.println(lease.tryLock(LockMode.SHARED) && directory.tryLock(LockMode.EXCLUSIVE));
                System.in.read();
            }
        }
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLeaseAndADirectoryLockEndWithTheirProcess(@TempDir Path root) throws Exception {
        Path file = Files.createFile(root.resolve("lease.lock"));
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djna.tmpdir=" + System.getProperty("jna.tmpdir", root.toString()),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        file.toString())
                .redirectErrorStream(true)
                .start();
        try (LockFile lease = FileLocks.system().open(file, LockKind.LEASE);
                LockFile directory = FileLocks.system().open(root, LockKind.DIRECTORY)) {
            assertThat(holder.inputReader().readLine()).isEqualTo("true");
            assertThat(lease.tryLock(LockMode.EXCLUSIVE)).isFalse();
            assertThat(directory.tryLock(LockMode.EXCLUSIVE)).isFalse();

            holder.destroyForcibly().waitFor();

            assertThat(lease.tryLock(LockMode.EXCLUSIVE)).isTrue();
            assertThat(directory.tryLock(LockMode.EXCLUSIVE)).isTrue();
        } finally {
            holder.destroyForcibly();
        }
    }
}
