package dev.lockstep.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
    @Test
    void aTreeDeeperThanAPathCanNameIsDeleted(@TempDir Path parent) throws IOException {
        var scratch = Scratch.create(parent, "test", () -> {});
        Path tree = Files.createDirectory(scratch.path().resolve("tree"));
        for (int level = 0; level < 50; level++) {
            Path outer = Files.createDirectory(scratch.path().resolve("outer"));
            Files.move(tree, outer.resolve("d".repeat(200)));
            Files.move(outer, tree);
        }

        scratch.close();

        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void closingStopsTheWritersAndDeletesAllButWhatALinkNames(@TempDir Path parent) throws IOException {
        Path outside = Files.createFile(
                Files.createDirectory(parent.resolve("outside")).resolve("kept"));
        var stopped = new AtomicBoolean();
        var scratch = Scratch.create(parent, "test", () -> stopped.set(true));
        Path locked = Files.createDirectory(scratch.path().resolve("locked"));
        Files.createSymbolicLink(locked.resolve("link"), outside.getParent());
        locked.toFile().setWritable(false);

        scratch.close();

        assertThat(stopped).isTrue();
        assertThat(scratch.path()).doesNotExist();
        assertThat(outside).exists();
    }
}
