package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.hold;
import static dev.lockstep.sessions.fixtures.JpFiles.session;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.locks.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class StoresTest extends InAWorkspace {
    private Path userStoreFrom(int year, String name) throws IOException {
        Path store = files.userStore(name);
        expired(store, Integer.toString(year));
        return age(store, year);
    }

    private static Path age(Path store, int year) throws IOException {
        return Files.setLastModifiedTime(store, FileTime.from(Instant.parse(year + "-01-01T00:00:00Z")));
    }

    @Test
    void prefersTheUserStoreNamedAfterTheWorkspace() throws IOException {
        userStoreFrom(2001, "app-ab12c");
        userStoreFrom(2002, "other-ab12c");

        assertThat(files.prune().removed())
                .as("the named store's")
                .extracting(Entry::sessionId)
                .containsExactly("2001");
    }

    @Test
    void otherwisePrefersTheNewest() throws IOException {
        Files.delete(user);
        userStoreFrom(2001, "a-ab12c");
        userStoreFrom(2003, "ab12c");
        userStoreFrom(2002, "z-ab12c");
        userStoreFrom(2004, "app-zzzzz");
        userStoreFrom(2005, "xab12c");
        write(files.userStore("stray-ab12c"), "");

        assertThat(files.prune().removed())
                .as("the newest store's")
                .extracting(Entry::sessionId)
                .containsExactly("2003");
    }

    @Test
    void respectsTheSessionsAndLocksOfAStoreThatIsOnlyOlder() throws IOException {
        Files.delete(user);
        Path older = Files.createDirectory(files.userStore("a-ab12c"));
        Files.createDirectory(files.userStore("b-ab12c"));
        expired(local, "1");
        expired(local, "2");
        session(older, "one", 1);

        try (LockFile turn = hold(older, 2)) {
            age(older, 2001);

            assertThat(files.prune().kept())
                    .as("what the older user store protects")
                    .extracting(Entry::reason)
                    .containsExactly("active in a jp session", "open in a jp process");
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aUserStoreWithASecondNameCountsOnce() throws IOException {
        Files.createSymbolicLink(files.userStore("ab12c"), Files.move(user, files.userStore("moved-ab12c")));
        expired(local, "1");

        assertThat(files.prune().removed()).hasSize(1);
    }

    @Test
    void aUserStoreMadeAfterTheScanKeepsTheConversation() throws IOException {
        Files.delete(user);
        Path folder = expired(local, "1");

        PruneReport report = pruneInterruptedBy((path, kind) -> session(user, "first", 1));

        assertThat(folder).as("a conversation whose user store is new").exists();
        assertKept(report, "user store changed");
    }

    @Test
    void withoutAnIdNothingIsRemoved() throws IOException {
        Path folder = expired(local, "1");

        write(local.resolve(".id"), "ab12c\n>>>>>>> theirs\n");
        assertThat(catchThrowable(files::prune)).as("the refusal of a bad id").isInstanceOf(IOException.class);
        Files.delete(local.resolve(".id"));
        assertThatThrownBy(files::prune).hasMessageContaining(".id: missing");
        assertThat(folder).exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aUserStoreOnAnUnmountedVolumeIsNotTakenForNone() throws IOException {
        Path folder = expired(local, "1");
        Files.move(files.data(), home.resolve("away"));
        Files.createSymbolicLink(files.data(), home.resolve("unmounted"));

        assertThatThrownBy(files::prune).hasMessageContaining("a link whose target is missing");
        assertThat(folder).exists();
    }
}
