package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a name that a task uses leads into the watched directory. It follows links only outside that
 * directory: those inside are shared state, which the harness resolves.
 */
public final class WatchedRoot {
    public static final int CURRENT_DIRECTORY = RawFiles.CURRENT_DIRECTORY;

    private static final int MAX_LINKS = 40;
    private static final String DELETED = " (deleted)";
    private static final Set<String> ABOUT_A_LIFE = Set.of("", "cmdline", "comm", "exe", "stat", "status");

    private final String root;
    private final RawFiles files;
    private final OutsideUses outside;
    private final Map<String, Optional<String>> linksRead = new HashMap<>();

    /** Saves looking at the same folders again and again, while only this actor runs and it moves no names. */
    private final Set<String> noLinks = new HashSet<>();

    private boolean movesNames;

    /**
     * Where a name leads.
     *
     * @param raw an absolute raw name
     * @param inRoot whether the name lies under the root
     * @param watched whether it does, or leads to a file that is or was there
     * @param descriptor the task's own descriptor that the name stands for, as /dev/fd/3 does, or -1
     */
    public record Place(String raw, boolean inRoot, boolean watched, int descriptor) {
        static final Place NOWHERE = new Place("", false, false, -1);

        String text() {
            return RawFiles.text(raw);
        }

        /** Version 1 watched only what lay under the root. */
        Operation step(Op op, Flag... flags) {
            Operation operation = Operation.on(op, text(), flags);
            return inRoot ? operation : operation.with(Flag.SINCE_VERSION_2);
        }
    }

    public WatchedRoot(Path root, RawFiles files, OutsideUses outside) {
        this.outside = outside;
        this.root = RawFiles.raw(root.toString());
        this.files = files;
    }

    String raw() {
        return root;
    }

    /** What lies there starts afresh in each schedule, as the root does. */
    boolean isBeside(String raw) {
        return raw.startsWith(root.substring(0, root.lastIndexOf('/') + 1));
    }

    boolean contains(String raw) {
        return raw.startsWith(root) && (raw.length() == root.length() || raw.charAt(root.length()) == '/');
    }

    /** Whether a name with no links in it is under the root, or leads to or through a file that is followed. */
    boolean watches(String raw) {
        if (contains(raw) || !outside.followsAny() || raw.startsWith("/proc/")) {
            return contains(raw);
        }
        for (String path = raw; path.startsWith("/"); path = path.substring(0, path.lastIndexOf('/'))) {
            Status status = files.lstat(path);
            if (status != null && outside.follows(status)) {
                return true;
            }
        }
        return false;
    }

    boolean isBelow(String directory) {
        return root.startsWith(directory) && root.startsWith("/", directory.length());
    }

    boolean isNamedIn(String text) {
        return text.contains(root + "/");
    }

    /** A name as a message shows it. */
    String shown(String path) {
        String raw = RawFiles.raw(path);
        return contains(raw) ? RawFiles.text("." + raw.substring(root.length())).replaceFirst("^\\./", "") : path;
    }

    /** The name of a task's descriptor, or of its current directory. A removed file keeps its last name. */
    @Nullable
    String nameOf(Task task, int descriptor) {
        return readLink(linkTo(task, descriptor));
    }

    public void forgetLinks() {
        linksRead.clear();
        noLinks.clear();
    }

    /** Says that others may run before the next call. */
    public void letOthersRun() {
        noLinks.clear();
    }

    /** Says that the actor is about to make a call, with no step, after which a name may be a link. */
    void mayMakeALink() {
        movesNames = true;
        noLinks.clear();
    }

    /** Whether the names located since {@link #forgetLinks} still lead where they did. Any thread may ask. */
    public boolean linksAreUnchanged() {
        for (Map.Entry<String, Optional<String>> link : linksRead.entrySet()) {
            if (!Objects.equals(link.getValue().orElse(null), files.readLink(link.getKey()))) {
                return false;
            }
        }
        return true;
    }

    Place locate(Task task, int directory, String name, boolean followLast) {
        String start = name.startsWith("/") ? "/" : nameOf(task, directory);
        if (start == null || !start.startsWith("/")) {
            return Place.NOWHERE;
        }
        var rest = new ArrayDeque<String>();
        push(rest, name);
        String at = leaveRemoved(start.equals("/") ? "" : start, linkTo(task, directory), rest);
        boolean endsInDirectory = name.endsWith("/") || name.endsWith("/.");
        int links = 0;
        int descriptor = -1;
        while (!rest.isEmpty()) {
            if (contains(at) && !(at.equals(root) && rest.getFirst().equals(".."))) {
                String inside = at + "/" + String.join("/", rest);
                boolean throughLink = endsInDirectory && files.readLink(inside) != null;
                return new Place(throughLink ? inside + "/" : inside, true, true, descriptor);
            }
            String part = rest.removeFirst();
            String next = part.equals("..") ? at.substring(0, Math.max(0, at.lastIndexOf('/'))) : at + "/" + part;
            if (at.equals("/proc") && part.matches("[0-9]{1,9}")) {
                outside.usedProcess(Integer.parseInt(part), ABOUT_A_LIFE.contains(String.join("/", rest)));
            }
            // The harness has made the way to the root, which has no links in it.
            boolean follow = !part.equals("..") && !isBelow(next) && (followLast || !rest.isEmpty() || endsInDirectory);
            String target = follow ? target(task, next) : null;
            if (target == null) {
                at = next;
                continue;
            }
            outside.used(next, Outside.Access.LOOK);
            if (++links > MAX_LINKS) {
                return Place.NOWHERE;
            }
            if (rest.isEmpty() && at.matches("/proc/" + task.pid + "(/task/\\d+)?/fd")) {
                descriptor = Integer.parseInt(part);
            }
            push(rest, target);
            at = target.startsWith("/") ? "" : at;
        }
        boolean watched = watches(at) || (!name.startsWith("/") && startsInRemovedDirectory(task, directory));
        return new Place(at.isEmpty() ? "/" : at, contains(at), watched, descriptor);
    }

    /** A removed directory has no name to look up, but its ".." still leads to where it was. */
    private String leaveRemoved(String start, String link, Deque<String> rest) {
        String at = start;
        for (String up = link; !at.isEmpty() && "..".equals(rest.peekFirst()); up += "/..") {
            Status directory = files.stat(up);
            if (directory == null || directory.links() > 0) {
                break;
            }
            rest.removeFirst();
            at = at.substring(0, at.lastIndexOf('/'));
        }
        return at;
    }

    /** A directory that was moved out and then removed has no name left by which to follow it. */
    private boolean startsInRemovedDirectory(Task task, int directory) {
        Status status = outside.followsAny() ? files.stat(linkTo(task, directory)) : null;
        return status != null && status.links() == 0 && outside.follows(status);
    }

    private static String linkTo(Task task, int descriptor) {
        return task.proc(descriptor == CURRENT_DIRECTORY ? "cwd" : "fd/" + descriptor);
    }

    private @Nullable String target(Task task, String path) {
        return switch (path) {
            case "/proc/self" -> "/proc/" + task.pid;
            case "/proc/thread-self" -> "/proc/" + task.pid + "/task/" + task.tid;
            default -> {
                String target = noLinks.contains(path) ? null : readLink(path);
                if (target == null && !movesNames && !path.startsWith("/proc/")) {
                    noLinks.add(path);
                }
                yield target;
            }
        };
    }

    @Nullable
    String readLink(String path) {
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
