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
