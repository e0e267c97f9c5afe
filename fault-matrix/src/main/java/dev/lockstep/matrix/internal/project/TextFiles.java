package dev.lockstep.matrix.internal.project;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the files that people edit by hand. */
public final class TextFiles {
    private static final long LIMIT = 4 << 20;

    private TextFiles() {}

    /** The text with no byte-order mark, and with LF for CRLF. */
    public static String typed(Path file) throws IOException {
        return exact(file).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    public static String exact(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + ": no such file");
        }
        if (Files.size(file) > LIMIT) {
            throw new BadInputException(file + ": larger than the limit of 4 MiB");
        }
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + ": not UTF-8 text; save it as UTF-8", e);
        }
    }
}
