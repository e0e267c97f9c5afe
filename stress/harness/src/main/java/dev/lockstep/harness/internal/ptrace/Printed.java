package dev.lockstep.harness.internal.ptrace;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How much an actor had printed when its last step began. */
final class Printed {
    private final Map<File, Long> lengths = new HashMap<>();

    Printed(List<Path> outputs) {
        outputs.forEach(output -> lengths.put(output.toFile(), 0L));
    }

    void mark() {
        lengths.replaceAll((file, before) -> file.length());
    }

    boolean hasGrown() {
        return lengths.entrySet().stream().anyMatch(output -> output.getKey().length() > output.getValue());
    }

    void takeBack() {
        lengths.forEach((file, length) -> {
            if (file.length() > length) {
                try (var output = new RandomAccessFile(file, "rw")) {
                    output.setLength(length);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }
}
