package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Peek;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** Leaves the access time for a check to see, unless the file is another user's. */
public final class UnseenPeek implements Peek {
    @Override
    public byte[] firstBytes(Path file, int most) throws IOException {
        try (var files = new RawFiles()) {
            var bytes = new ByteArrayOutputStream();
            return files.readUnseen(RawFiles.raw(file.toString()), most, bytes::writeBytes)
                    ? bytes.toByteArray()
                    : PLAIN.firstBytes(file, most);
        }
    }
}
