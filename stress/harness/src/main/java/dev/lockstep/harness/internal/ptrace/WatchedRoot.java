package dev.lockstep.harness.internal.ptrace;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a name that a task uses leads into the watched directory. It follows links only outside that
 * directory: those inside are shared state, which the harness resolves.
 */
final class WatchedRoot {
    static final int CURRENT_DIRECTORY = -100;

    private static final int MAX_LINKS = 40;
    private static final String DELETED = " (deleted)";

    private final String root;
    private final RawFiles files;
    private final Map<String, Optional<String>> linksRead = new HashMap<>();

    /**
     * Where a name leads.
     *
     * @param raw an absolute raw name
     * @param descriptor the task's own descriptor that the name stands for, as /dev/fd/3 does, or -1
     */
    record Place(String raw, boolean watched, int descriptor) {
        static final Place NOWHERE = new Place("", false, -1);

        String text() {
            return RawFiles.text(raw);
        }
    }

    WatchedRoot(Path root, RawFiles files) {
        this.root = RawFiles.raw(root.toString());
        this.files = files;
    }

    boolean contains(String raw) {
        return raw.startsWith(root) && (raw.length() == root.length() || raw.charAt(root.length()) == '/');
    }

    /** A name as a message shows it. */
    String shown(String path) {
        String raw = RawFiles.raw(path);
        return contains(raw) ? RawFiles.text("." + raw.substring(root.length())).replaceFirst("^\\./", "") : path;
    }

    /** The name of a task's descriptor, or of its current directory. A removed file keeps its last name. */
    @Nullable
    String nameOf(Task task, int descriptor) {
        return readLink(task.proc(descriptor == CURRENT_DIRECTORY ? "cwd" : "fd/" + descriptor));
    }

    void forgetLinks() {
        linksRead.clear();
    }

    /** Whether the names located since {@link #forgetLinks} still lead where they did. Any thread may ask. */
    boolean linksAreUnchanged() {
        return linksRead.entrySet().stream()
                .allMatch(link -> link.getValue().equals(Optional.ofNullable(files.readLink(link.getKey()))));
    }

    Place locate(Task task, int directory, String name, boolean followLast) {
        String start = name.startsWith("/") ? "/" : nameOf(task, directory);
        if (start == null || !start.startsWith("/")) {
            return Place.NOWHERE;
        }
        var rest = new ArrayDeque<String>();
        push(rest, name);
        String at = start.equals("/") ? "" : start;
        boolean endsInDirectory = name.endsWith("/") || name.endsWith("/.");
        int links = 0;
        int descriptor = -1;
        while (!rest.isEmpty()) {
            if (contains(at) && !(at.equals(root) && rest.getFirst().equals(".."))) {
                String inside = at + "/" + String.join("/", rest);
                boolean throughLink = endsInDirectory && files.readLink(inside) != null;
                return new Place(throughLink ? inside + "/" : inside, true, descriptor);
            }
            String part = rest.removeFirst();
            String next = part.equals("..") ? at.substring(0, Math.max(0, at.lastIndexOf('/'))) : at + "/" + part;
            boolean follow = !part.equals("..") && (followLast || !rest.isEmpty() || endsInDirectory);
            String target = follow ? target(task, next) : null;
            if (target == null) {
                at = next;
                continue;
            }
            if (++links > MAX_LINKS) {
                return Place.NOWHERE;
            }
            if (rest.isEmpty() && at.matches("/proc/" + task.pid + "(/task/\\d+)?/fd")) {
                descriptor = Integer.parseInt(part);
            }
            push(rest, target);
            at = target.startsWith("/") ? "" : at;
        }
        return new Place(at.isEmpty() ? "/" : at, contains(at), descriptor);
    }

    private @Nullable String target(Task task, String path) {
        return switch (path) {
            case "/proc/self" -> "/proc/" + task.pid;
            case "/proc/thread-self" -> "/proc/" + task.pid + "/task/" + task.tid;
            default -> readLink(path);
        };
    }

    private @Nullable String readLink(String path) {
        String target = files.readLink(path);
        linksRead.put(path, Optional.ofNullable(target));
        if (target != null && target.endsWith(DELETED) && path.startsWith("/proc/") && files.lstat(target) == null) {
            return target.substring(0, target.length() - DELETED.length());
        }
        return target;
    }

    private static void push(Deque<String> rest, String name) {
        var parts = Arrays.asList(name.split("/", -1));
        for (int i = parts.size() - 1; i >= 0; i--) {
            if (!parts.get(i).isEmpty() && !parts.get(i).equals(".")) {
                rest.addFirst(parts.get(i));
            }
        }
    }
}
