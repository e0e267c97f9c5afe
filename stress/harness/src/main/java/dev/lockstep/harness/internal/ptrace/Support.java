package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Finds out once, by tracing a shell, whether the driver works on this machine. */
public final class Support {
    private static volatile boolean knownToFail;

    private Support() {}

    // A class of its own, because the probe runs code of Support on another thread, which would wait for it to load.
    private static final class Answer {
        static final Optional<String> OBSTACLE = probe(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    /** One line that says why native actors cannot run here, if they cannot. */
    public static Optional<String> obstacle() {
        knownToFail = Answer.OBSTACLE.isPresent();
        return Answer.OBSTACLE;
    }

    /** Does not probe, which takes time. */
    public static boolean isKnownToFail() {
        return knownToFail;
    }

    public static void require() {
        obstacle().ifPresent(obstacle -> {
            throw new UnsupportedOperationException(obstacle);
        });
    }

    static Optional<String> probe(String system, String architecture) {
        if (!system.equals("Linux") || !architecture.equals("amd64")) {
            return refusal("they need Linux on x86-64, and this is " + system + " on " + architecture);
        }
        if (!Files.isDirectory(Path.of("/proc/self/fd"))) {
            return refusal("/proc is not mounted");
        }
        Path nowhere = Path.of("/dev/null");
        try (var shell = new TracedShell(
                new ShellCommand(":", Path.of("/"), Map.of(), nowhere, nowhere),
                SeccompFilter.ACTOR,
                0,
                Deadline.NONE)) {
            int code = shell.call(() -> runToExit(shell.tree), Duration.ofMinutes(2));
            return code == 0 ? Optional.empty() : refusal("a traced /bin/sh exited with code " + code);
        } catch (TimeoutException e) {
            return refusal("a traced /bin/sh did not finish");
        } catch (IllegalStateException | LinkageError e) {
            return refusal(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static int runToExit(ProcessTree tree) {
        while (tree.isAlive() && tree.exitCode() < 0) {
            ProcessTree.Event event = tree.await();
            if (event.reason() != ProcessTree.Reason.GONE && event.reason() != ProcessTree.Reason.HANDLED) {
                event.task().resume();
            }
        }
        return tree.exitCode();
    }

    private static Optional<String> refusal(String reason) {
        return Optional.of("native actors cannot run: " + reason);
    }
}
