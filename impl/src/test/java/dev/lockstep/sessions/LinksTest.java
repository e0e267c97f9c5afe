package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A link in the store leads to something that is not the store's. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
class LinksTest extends StoreTestBase {
    private Path elsewhere;

    @BeforeEach
    void writeASessionElsewhere() throws IOException {
        elsewhere = new StoreFiles(temporary.resolve("elsewhere")).old("linked");
    }

    @Test
    void aLinkToASessionIsNoSession() throws IOException {
        Files.createSymbolicLink(root.resolve("linked"), elsewhere);

        assertThat(catchThrowable(() -> store.get("linked")))
                .as("reading through a link")
                .isInstanceOf(NoSuchSessionException.class);
        assertThat(store.readRaw("linked")).as("events through a link").isEmpty();
        assertThat(catchThrowable(() -> store.createUnder("linked", named("kid"))))
                .as("a child through a link")
                .isInstanceOf(SessionRefusedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoints/blobs", "checkpoints/blobs/secret"})
    void aForkCopiesNothingThroughALink(String link) throws IOException {
        Path place = files.old("old").resolve(link);
        Files.createDirectories(place.getParent());
        Files.createSymbolicLink(place, link.endsWith("blobs") ? elsewhere : elsewhere.resolve("events.jsonl"));

        store.fork("old", named("kid"));

        assertThat(root.resolve("kid/checkpoints"))
                .as("blobs from outside the store")
                .doesNotExist();
    }

    @Test
    void aLinkAddsNothingToASessionsSize() throws IOException {
        Path old = files.old("old");
        long bytes = dryRun().removed().get(0).bytes();
        Files.createSymbolicLink(old.resolve("link"), elsewhere);

        assertThat(dryRun().removed().get(0).bytes()).as("bytes with a link").isEqualTo(bytes);
    }

    @Test
    void aRootThatLeadsNowhereIsNotListedAsEmpty() throws IOException {
        Path dangling = Files.createSymbolicLink(temporary.resolve("link"), temporary.resolve("unplugged"));

        assertThat(catchThrowable(() -> new StoreFiles(dangling).open().list(warning -> {})))
                .as("listing a missing store")
                .hasMessageContaining("target is missing");
        assertThat(catchThrowable(() -> new ZotFiles(dangling).open().scan()))
                .as("scanning a missing store")
                .hasMessageContaining("target is missing");
    }

    @Test
    void aCopyNeitherReadsALinkNorReplacesAFile() throws IOException {
        Path link = Files.createSymbolicLink(root.resolve("link"), elsewhere.resolve("events.jsonl"));

        assertThat(catchThrowable(() -> PrivateFiles.copy(link, root.resolve("copy"))))
                .as("a copy from a link")
                .isInstanceOf(IOException.class);
        assertThat(catchThrowable(() -> PrivateFiles.copy(elsewhere.resolve("metadata.json"), link)))
                .as("a copy onto a link")
                .isInstanceOf(FileAlreadyExistsException.class);
    }

    @Test
    void aLockIsNotCurrentThroughALinkOrAnError() throws IOException {
        Path lease = files.old("old").resolve("lease.lock");

        try (LockFile lock = files.holdLease("old", LockMode.SHARED)) {
            Files.createSymbolicLink(lease, Files.move(lease, temporary.resolve("moved")));
            assertThat(lock.isCurrent()).as("current through a link").isFalse();

            Files.move(root.resolve("old"), temporary.resolve("old"));
            Files.createFile(root.resolve("old"));
            assertThat(catchThrowable(lock::isCurrent))
                    .as("an error in the second look")
                    .hasMessageContaining("Not a directory");
        }
    }
}
