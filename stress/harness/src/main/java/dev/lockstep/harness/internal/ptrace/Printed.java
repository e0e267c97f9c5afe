package dev.lockstep.harness.internal.ptrace;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How much an actor had printed when its last step began. */
final class Printed {
    private static final int MOST_BYTES = 1 << 20;

    private final Map<File, Long> lengths = new LinkedHashMap<>();

    Printed(List<Path> outputs) {
        outputs.forEach(output -> lengths.put(output.toFile(), 0L));
    }

    void mark() {
        lengths.replaceAll((file, before) -> file.length());
    }

    /** Each stream's new text, behind its name. */
    String sinceMark() {
        return lengths.entrySet().stream()
                .filter(output -> output.getKey().length() > output.getValue())
                .map(output -> output.getKey().getName()
                        + NativeActor.tail(output.getKey().toPath(), (int)
                                Math.min(MOST_BYTES, output.getKey().length() - output.getValue())))
                .collect(Collectors.joining());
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
