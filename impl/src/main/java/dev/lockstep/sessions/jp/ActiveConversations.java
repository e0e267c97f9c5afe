package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The conversation that each of the user's terminals would continue. */
final class ActiveConversations {
    private static final int LIMIT_IN_MIB = 8;
    private static final Pattern ID = Pattern.compile("(?:jp-c)?(\\d{1,18})(?:\\.0+)?");

    private ActiveConversations() {}

    /** Fails if any session cannot be read, since that one could protect any conversation. */
    static Set<Long> read(Stores stores, Listing listing) throws IOException {
        Set<Long> active = new HashSet<>();
        try {
            for (Path folder : stores.sessionFolders()) {
                for (Path file : Folders.list(folder)) {
                    if (isSession(file)) {
                        walk(history(file), listing, active);
                    }
                }
            }
        } catch (IOException e) {
            throw new IOException("cannot tell which conversations are active: " + Causes.describe(e), e);
        }
        return active;
    }

    /** macOS leaves a binary {@code ._} twin beside each file that it copies to a foreign disk. */
    private static boolean isSession(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.endsWith(".json") && !name.startsWith("._");
    }

    private static void walk(List<Long> history, Listing listing, Set<Long> active) throws IOException {
        for (long id : history) {
            // One that seems to be missing is protected too: a new title may have renamed it since the listing.
            active.add(id);
            if (listing.exists(id) || listing.isArchived(id)) {
                return;
            }
        }
    }

    private static List<Long> history(Path file) throws IOException {
        byte[] bytes = Disk.read(file, LIMIT_IN_MIB);
        if (bytes == null) {
            return List.of();
        }
        Map<String, Object> session = Json.parseObject(file, bytes);
        Keys.requireOneSpelling(file, session, "history");
        if (!(Keys.get(session, "history") instanceof List<?> entries)) {
            throw new MalformedFileException(file, "it has no \"history\" list");
        }
        List<Long> ids = new ArrayList<>();
        for (Object element : entries) {
            Map<String, Object> entry = Json.asObject(element);
            Matcher id = ID.matcher(entry == null ? "" : String.valueOf(Keys.get(entry, "id")));
            if (entry == null || !id.matches()) {
                throw new MalformedFileException(file, "history entry " + (ids.size() + 1) + " has no conversation id");
            }
            Keys.requireOneSpelling(file, entry, "id");
            ids.add(Long.valueOf(id.group(1)));
        }
        return ids;
    }
}
