package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of the mutations directory and its subfolders. Whatever looks like a row is a row, or is refused. */
public final class RowFiles {
    private static final Pattern SUFFIX = Pattern.compile("(?i)\\.(patch|diff)$");
    /** What editors, merge tools and macOS leave beside a file. */
    private static final Pattern BY_PRODUCT = Pattern.compile("(?is)\\.[#_].*|#.*#|.*(~|\\.(orig|rej|bak|sw.))");

    private static final Pattern HEADER = Pattern.compile("(?is)\\W*(Edit|Test|Fails-with) *:.*\n--- .*");
    private static final int HEADER_BYTES = 4096;

    private RowFiles() {}

    public static Map<String, Path> byId(Path directory) throws IOException {
        Map<String, Path> rows = new TreeMap<>(Rows.NATURAL_ORDER);
        for (Path file : all(directory)) {
            if (isRow(file)) {
                Path other = rows.put(idOf(file), file);
                if (other != null) {
                    throw new BadInputException(file + ": " + other + " has the same id");
                }
            } else if (!BY_PRODUCT.matcher(name(file)).matches()) {
                requireNoRow(file, directory);
            }
        }
        return rows;
    }

    private static void requireNoRow(Path file, Path directory) throws IOException {
        if (!Files.exists(file)) {
            throw new BadInputException(file + " is a link that leads nowhere, and may stand for a folder of rows");
        }
        if (startsLikeARow(file)) {
            throw new BadInputException(file + " would never run; name it ID.patch, or move it out of " + directory);
        }
    }

    /** What holds rows and nothing that a test could need: the whole directory, or else each row. */
    public static List<Path> footprint(Path directory) throws IOException {
        List<Path> files = all(directory);
        boolean onlyRows = files.stream()
                .allMatch(file -> isRow(file)
                        || BY_PRODUCT.matcher(name(file)).matches()
                        || name(file).matches("(?i)\\.git.*|readme.*"));
        return onlyRows
                ? List.of(directory)
                : files.stream().filter(RowFiles::isRow).toList();
    }

    static String idOf(Path file) {
        return SUFFIX.matcher(name(file)).replaceFirst("");
    }

    static boolean isRow(Path file) {
        return SUFFIX.matcher(name(file)).find()
                && !BY_PRODUCT.matcher(name(file)).matches();
    }

    private static boolean startsLikeARow(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return HEADER.matcher(new String(in.readNBytes(HEADER_BYTES), UTF_8))
                    .matches();
        }
    }

    private static List<Path> all(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> !Files.isDirectory(file) && !file.startsWith(directory.resolve(".git")))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw new BadInputException("cannot list every row in " + directory + ": " + e.getCause(), e);
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
