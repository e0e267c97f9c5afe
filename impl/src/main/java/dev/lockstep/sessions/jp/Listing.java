package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names in both stores at one time, by conversation. A new title renames a folder, so only the number lasts. */
final class Listing {
    private static final Pattern CONVERSATION = Pattern.compile("(\\d{1,18})(?:-.*)?", Pattern.DOTALL);
    private static final Pattern REMAINS = Pattern.compile(Pattern.quote(Removal.CONDEMNED) + "(\\d{1,18})");
    private static final Pattern ASIDE = Pattern.compile(Pattern.quote(Removal.ASIDE) + "(\\d{1,18})");

    private final Map<Long, List<Path>> live = new TreeMap<>();
    private final Map<Long, List<Path>> archived = new TreeMap<>();
    private final Map<Long, List<Path>> remains = new TreeMap<>();
    private final Map<Long, List<Path>> aside = new TreeMap<>();
    private final List<Path> strangers = new ArrayList<>();

    private Listing() {}

    static Listing of(Stores stores) throws IOException {
        Listing listing = new Listing();
        for (Path folder : stores.conversationFolders()) {
            for (Path entry : Folders.list(folder)) {
                listing.add(entry);
            }
        }
        return listing;
    }

    private void add(Path entry) throws IOException {
        String name = String.valueOf(entry.getFileName());
        if (name.equals(".archive") && Folders.isPlain(Disk.lookUp(entry))) {
            Disk.list(entry).forEach(inArchive -> file(inArchive, CONVERSATION, archived));
        } else if (name.startsWith(".")) {
            file(entry, REMAINS, remains);
            file(entry, ASIDE, aside);
        } else if (!file(entry, CONVERSATION, live)) {
            strangers.add(entry);
        }
    }

    private static boolean file(Path entry, Pattern form, Map<Long, List<Path>> byId) {
        Matcher name = form.matcher(String.valueOf(entry.getFileName()));
        if (!name.matches()) {
            return false;
        }
        byId.computeIfAbsent(Long.valueOf(name.group(1)), id -> new ArrayList<>())
                .add(entry);
        return true;
    }

    Set<Long> ids() {
        return live.keySet();
    }

    /** Returns whatever bears the number: folders, links and stray files. */
    List<Path> named(long id) {
        return live.getOrDefault(id, List.of());
    }

    boolean exists(long id) throws IOException {
        return !plainFolders(named(id)).isEmpty();
    }

    boolean isArchived(long id) throws IOException {
        return !plainFolders(archived.getOrDefault(id, List.of())).isEmpty();
    }

    /** Returns the conversations whose removal some prune has begun. */
    Set<Long> interruptedIds() {
        Set<Long> ids = new TreeSet<>(remains.keySet());
        ids.addAll(aside.keySet());
        return ids;
    }

    /** Returns the folders that a prune hid and did not live to judge. */
    List<Path> aside(long id) throws IOException {
        return plainFolders(aside.getOrDefault(id, List.of()));
    }

    /** Returns the folders that a prune condemned and did not live to delete. */
    List<Path> remains(long id) throws IOException {
        return plainFolders(remains.getOrDefault(id, List.of()));
    }

    /** Returns the folders that are not named as conversations. */
    List<Path> strangers() throws IOException {
        return plainFolders(strangers);
    }

    private static List<Path> plainFolders(List<Path> entries) throws IOException {
        List<Path> folders = new ArrayList<>();
        for (Path entry : entries) {
            if (Folders.isPlain(Disk.lookUp(entry))) {
                folders.add(entry);
            }
        }
        return folders;
    }
}
