package dev.lockstep.harness.internal.driver;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** How the harness reads a file for itself. */
@FunctionalInterface
public interface Peek {
    /** Sets the file's access time, as any read through the JDK does. */
    Peek PLAIN = (file, most) -> {
        try (InputStream bytes = Files.newInputStream(file)) {
            return bytes.readNBytes(most);
        }
    };

    byte[] firstBytes(Path file, int most) throws IOException;
}
