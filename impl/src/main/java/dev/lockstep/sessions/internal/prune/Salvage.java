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
import java.util.function.Consumer;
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

    // A name counts as the parent's only with its closing quote, since the cut may be inside it.
    private static final String PARENT = "\"parentSessionId\"\\s{0,40}:\\s{0,40}\"([A-Z0-9][\\w-]{0,127})\"";
    private static final Pattern PARENT_IN_METADATA = Pattern.compile("(?i)" + PARENT);
    private static final Pattern PARENT_IN_LOG = Pattern.compile("(?i)\"session_(?:fork|child)\".{0,700}?" + PARENT);
    private static final Pattern SIGN_OF_A_PARENT = Pattern.compile("(?i)\"(?:(?:parent|root|specSource)SessionId"
            + "|sessionKind\"\\s{0,40}:\\s{0,40}\"(?:fork|child|side|spec-impl))");

    private static final int METADATA_PIECES = 8;
    private static final int PIECE_BYTES = 1 << 20;
    private static final int LONGEST_MATCH = 1024;

    private final SessionDirectory directory;
    private final Set<String> ids = new LinkedHashSet<>();
    private boolean namesItsParent;
    private boolean showsAParent;
    private boolean hasLastFields;
    private boolean hasHole;
    private boolean isClosed;

    private Salvage(SessionDirectory directory) {
        this.directory = directory;
    }

    /** Reads the log even if the metadata names a parent, since that name may be the place where it was cut. */
    static Salvage of(SessionDirectory directory) throws IOException {
        Salvage salvage = new Salvage(directory);
        search(directory.metadata(), METADATA_PIECES, salvage::inMetadata);
        search(directory.events(), Integer.MAX_VALUE, salvage::inLog);
        return salvage;
    }

    List<String> ancestors() {
        return List.copyOf(ids);
    }

    /**
     * Returns whether the part of the metadata that is gone may have been the only one to name a parent. With neither
     * a generated id nor a sign of a parent, the folder may be anybody's, and does not hold up the store.
     */
    boolean parentIsLost() {
        boolean isComplete = hasLastFields && isClosed && !hasHole;
        return !namesItsParent && !isComplete && (directory.hasGeneratedId() || showsAParent);
    }

    private void inMetadata(String text) {
        IN_METADATA.matcher(text).results().forEach(match -> ids.add(match.group(1)));
        namesItsParent |= PARENT_IN_METADATA.matcher(text).find();
        showsAParent |= SIGN_OF_A_PARENT.matcher(text).find();
        // This comes after the parent. A brace alone is no proof of the end, since a title can have one.
        hasLastFields |= text.contains("\"updatedAt\"");
        hasHole |= text.indexOf('\0') >= 0;
        isClosed = text.stripTrailing().endsWith("}");
    }

    private void inLog(String text) {
        IN_LOG.matcher(text).results().forEach(match -> ids.add(match.group(1)));
        // The event for a child of its own names the session itself.
        namesItsParent |= PARENT_IN_LOG
                .matcher(text)
                .results()
                .anyMatch(match -> !match.group(1).equals(directory.id()));
    }

    /** A fork's event comes after all that it copied, and the lines before it may be damaged too. */
    private static void search(Path file, int pieces, Consumer<String> reader) throws IOException {
        BasicFileAttributes found = Disk.lookUp(file);
        if (found == null || !(found.isRegularFile() || Files.isRegularFile(file))) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String overlap = "";
            for (int i = 0; i < pieces; i++) {
                byte[] piece = in.readNBytes(PIECE_BYTES);
                String text = overlap + new String(piece, ISO_8859_1);
                reader.accept(text);
                if (piece.length < PIECE_BYTES) {
                    return;
                }
                overlap = text.substring(text.length() - LONGEST_MATCH);
            }
        }
    }
}
