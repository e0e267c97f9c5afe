package dev.lockstep.internal;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads the files that people edit by hand. What cannot be read is a {@link BadInputException}. */
public final class TextFiles {
    private static final long LIMIT = 4 << 20;

    private TextFiles() {}

    /** The text with no byte-order mark, and with LF for CRLF. */
    public static String typed(Path file) {
        return exact(file).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    public static String exact(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new BadInputException(file + ": it is not a file");
            }
            if (attributes.size() > LIMIT) {
                throw new BadInputException(file + ": larger than the limit of 4 MiB");
            }
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + ": not UTF-8 text; save it as UTF-8", e);
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file", e);
        } catch (AccessDeniedException e) {
            throw new BadInputException(file + ": permission denied", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
    }
}
