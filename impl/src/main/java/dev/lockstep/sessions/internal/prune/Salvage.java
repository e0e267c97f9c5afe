package dev.lockstep.sessions.internal.prune;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The ancestors of a session whose metadata cannot be trusted. A stray comma or a power cut must not cost it them, so
 * whatever looks like one counts. These reads alone go through a link, as Zero's do, and can only make prune keep more.
 */
final class Salvage {
    private static final Pattern IN_METADATA =
            Pattern.compile("(?i)(?:parent|root|specSource)SessionId\\W{1,40}?([A-Z0-9][\\w-]{0,127})");
    /** As in a fork's or a child's event. Within a message the quotes would be escaped. */
    private static final Pattern IN_LOG =
            Pattern.compile("(?i)\"parentSessionId\"\\s{0,40}:\\s{0,40}\"([A-Z0-9][\\w-]{0,127})");

    private static final int METADATA_PIECES = 8;
    private static final int PIECE_BYTES = 1 << 20;
    private static final int LONGEST_MATCH = 256;

    private Salvage() {}

    /** Reads the log even if the metadata names a parent, since that name may be the place where it was cut. */
    static List<String> ancestors(SessionDirectory directory) throws IOException {
        Set<String> ids = new LinkedHashSet<>();
        search(directory.metadata(), IN_METADATA, METADATA_PIECES, ids);
        search(directory.events(), IN_LOG, Integer.MAX_VALUE, ids);
        return List.copyOf(ids);
    }

    /** A fork's event comes after all that it copied, and the lines before it may be damaged too. */
    private static void search(Path file, Pattern pattern, int pieces, Set<String> ids) throws IOException {
        BasicFileAttributes found = Disk.lookUp(file);
        if (found == null || !(found.isRegularFile() || Files.isRegularFile(file))) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String overlap = "";
            for (int i = 0; i < pieces; i++) {
                byte[] piece = in.readNBytes(PIECE_BYTES);
                String text = overlap + new String(piece, ISO_8859_1);
                pattern.matcher(text).results().forEach(match -> ids.add(match.group(1)));
                if (piece.length < PIECE_BYTES) {
                    return;
                }
                overlap = text.substring(text.length() - LONGEST_MATCH);
            }
        }
    }
}
