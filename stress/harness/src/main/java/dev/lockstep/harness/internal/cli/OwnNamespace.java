package dev.lockstep.harness.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.internal.ptrace.process.ProcessIds;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the command again in a PID namespace of its own, where process ids can be made to repeat. */
final class OwnNamespace {
    private static final List<String> UNSHARE = List.of("unshare", "--pid", "--kill-child", "--mount-proc");
    private static final List<String> AS_AN_ORDINARY_USER = List.of("--map-current-user", "--keep-caps");

    private static final String SPENT_MILLIS = "lockstep.spentMillis";

    private final List<String> prefix;

    private OwnNamespace(List<String> prefix) {
        this.prefix = prefix;
    }

    /** Is empty if this is that run already, or if the machine gives this user no such namespace. */
    static Optional<OwnNamespace> ifPossible() {
        return ProcessIds.repeat()
                ? Optional.empty()
                : Stream.of(UNSHARE, joined(UNSHARE, AS_AN_ORDINARY_USER))
                        .filter(OwnNamespace::works)
                        .findFirst()
                        .map(OwnNamespace::new);
    }

    /** How much of the time budget the run that started this one has used. */
    static Duration spent() {
        return Duration.ofMillis(Long.getLong(SPENT_MILLIS, 0));
    }

    private static boolean works(List<String> prefix) {
        try {
            return new ProcessBuilder(joined(prefix, List.of("sh", "-c", "echo 2 > /proc/sys/kernel/ns_last_pid")))
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noUnshare) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Returns its exit code. */
    int run(CommandLine command, List<String> arguments, Duration spent) {
        List<String> java = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        java.add("-D" + SPENT_MILLIS + "=" + spent.toMillis());
        java.addAll(List.of(
                "-D" + ProcessIds.PROPERTY + "=true",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        try {
            Process process = new ProcessBuilder(joined(prefix, joined(java, arguments)))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> process.children().forEach(ProcessHandle::destroy)));
            command.getOut().print(new String(process.getInputStream().readAllBytes(), UTF_8));
            command.getOut().flush();
            return process.waitFor();
        } catch (IOException | InterruptedException e) {
            throw Abort.unusable("cannot run again in a PID namespace: " + e.getMessage());
        }
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
