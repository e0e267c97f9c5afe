package dev.lockstep.harness.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.harness.internal.driver.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cycles of {@code fcntl} locks that the kernel would refuse with {@code EDEADLK}. The harness knows who
 * waits, and the kernel's own lists say who holds which bytes.
 */
final class WaitGraph {
    private static final Pattern HELD =
            Pattern.compile("POSIX +\\w+ +(READ|WRITE) +\\d+ +\\w+:\\w+:(\\d+) +(\\d+) +(\\d+|EOF)");

    private final Map<Integer, Wait> byActor = new HashMap<>();

    record Wait(Operation.Range range, long inode, boolean exclusive) {}

    void waits(int actor, @Nullable Wait wait) {
        if (wait == null) {
            byActor.remove(actor);
        } else {
            byActor.put(actor, wait);
        }
    }

    boolean closesCycle(Wait asked) {
        Set<Wait> reached = new HashSet<>();
        Deque<Wait> open = new ArrayDeque<>(List.of(asked));
        while (!open.isEmpty()) {
            Wait wait = open.pop();
            if (isKeptOutBy(wait, asked.range().process())) {
                return true;
            }
            for (Wait other : byActor.values()) {
                if (isKeptOutBy(wait, other.range().process()) && reached.add(other)) {
                    open.push(other);
                }
            }
        }
        return false;
    }

    private static boolean isKeptOutBy(Wait wait, long process) {
        return process != wait.range().process()
                && HELD.matcher(descriptorsOf(process))
                        .results()
                        .anyMatch(lock -> Long.parseUnsignedLong(lock.group(2)) == wait.inode()
                                && (wait.exclusive() || lock.group(1).equals("WRITE"))
                                && Long.parseLong(lock.group(3)) <= wait.range().last()
                                && (lock.group(4).equals("EOF")
                                        || Long.parseLong(lock.group(4))
                                                >= wait.range().first()));
    }

    private static String descriptorsOf(long process) {
        try (Stream<Path> files = Files.list(Path.of("/proc/" + process + "/fdinfo"))) {
            return files.map(WaitGraph::read).collect(Collectors.joining());
        } catch (IOException goneOrNotLinux) {
            return "";
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
