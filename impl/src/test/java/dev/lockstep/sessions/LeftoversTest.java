package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories with no metadata, and what makes or fails to make them. */
class LeftoversTest extends StoreTestBase {
    @BeforeEach
    void showThatThisIsAStore() throws IOException {
        files.session("recent", StoreFiles.RECENT, null, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {".no-id", "folder/lease.lock"})
    void anOldFolderThatNoSessionCouldHaveLeftStays(String name) throws IOException {
        Path folder = Files.createDirectories(root.resolve(name));
        Files.setLastModifiedTime(root.resolve(Path.of(name).getName(0)), FileTime.from(Instant.parse(StoreFiles.OLD)));

        PruneReport report = prune();

        assertThat(report.warnings())
                .as("what prune says of it")
                .singleElement()
                .asString()
                .contains("alone: it has no metadata.json");
        assertThat(folder).exists();
    }

    @Test
    void aDryRunLeavesAHalfRemovedSession() throws IOException {
        Path old = files.old("old");
        Files.move(old.resolve("metadata.json"), old.resolve("pruned-old.json"));
        var before = files.contents();

        assertThat(dryRun().warnings()).singleElement().asString().startsWith("would remove old");
        assertThat(files.contents()).as("the store after a dry run").isEqualTo(before);
    }

    @Test
    void aCreateThatFailsLeavesNothing() throws IOException {
        SessionStore failing = storeWith((path, kind) -> {
            throw new IOException("Too many open files");
        });

        assertThat(catchThrowable(() -> failing.create(named("kid")))).hasMessage("Too many open files");
        assertThat(files.names()).as("the store after a failed create").containsExactly("recent");
    }

    @Test
    void aFileInPlaceOfAFolderIsNotTakenForOne() {
        assertThat(catchThrowable(() -> PrivateFiles.createDirectories(root.resolve("recent/metadata.json"))))
                .as("making a folder where a file is")
                .isInstanceOf(FileAlreadyExistsException.class);
    }
}
