package dev.lockstep.sessions.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** These write the table of mounts, and need no privilege. MountNamespaceTest has real mounts. */
@EnabledOnOs(OS.LINUX)
class MountsTest {
    private Path home;
    private Path session;
    private Path precious;

    @BeforeEach
    void writeASession(@TempDir Path temporary) throws IOException {
        home = temporary.toRealPath();
        session = home.resolve("my store/old");
        precious = JpFiles.write(session.resolve("deep/work/precious"), "data");
    }

    private Mounts mountedAt(Path point) throws IOException {
        String line = "36 25 8:1 /elsewhere " + point.toString().replace(" ", "\\040") + " rw - ext4 /dev/sda1 rw\n";
        return Mounts.listedIn(Files.writeString(home.resolve("mountinfo"), line));
    }

    @Test
    void aTreeNeverEntersAMountPoint() throws IOException {
        assertThat(Tree.bytesUnder(session, mountedAt(precious.getParent())))
                .as("bytes behind a mount point")
                .isZero();
    }

    @Test
    void aTreeThatHoldsOrIsAMountPointIsNotRemovable() throws IOException {
        for (Path point : List.of(precious, precious.getParent(), session)) {
            Tree tree = Tree.under(session, mountedAt(point));

            assertThatThrownBy(tree::requireRemovable, "a tree with a mount point")
                    .hasMessageStartingWith(point + ": a mount point");
        }
    }

    @Test
    void aMountPointIsFoundThroughALinkToTheRootAndNotByItsNameAlone() throws IOException {
        Path linked = Files.createSymbolicLink(home.resolve("link"), session.getParent());
        Mounts mounts = mountedAt(session);

        assertThat(mounts.isMountPoint(linked.resolve("old"), true))
                .as("a mount point under a linked root")
                .isTrue();
        assertThat(mounts.isMountPoint(home.resolve("old"), true)).isFalse();
    }

    @Test
    void withNoTableAnotherDeviceIsAMountPoint() throws IOException {
        Mounts mounts = Mounts.listedIn(home.resolve("absent"));

        assertThat(mounts.isMountPoint(Path.of("/proc"), true)).isTrue();
        assertThat(mounts.isMountPoint(session, true)).isFalse();
    }

    @Test
    void anUnreadableTableIsNotTakenForAnEmptyOne() {
        assertThatThrownBy(() -> Tree.under(session, Mounts.listedIn(home)))
                .hasMessageStartingWith("cannot tell what is mounted");
    }
}
