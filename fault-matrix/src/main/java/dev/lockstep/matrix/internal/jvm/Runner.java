package dev.lockstep.matrix.internal.jvm;

import static java.util.Objects.requireNonNull;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.ProcessTree;
import dev.lockstep.matrix.internal.trial.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A JVM that runs one test after another. One that hangs or dies is ended with its descendants, and replaced. */
final class Runner {
    private static final int KEPT_LINES = 20;
    /** Starting a JVM and JUnit on a busy machine does not count against a test's time. */
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final Workspace workspace;
    private final Config.JavaModule module;
    private final List<Path> libraries;
    private final Path directory;
    private final boolean proposing;
    private @Nullable Jvm jvm;

    Runner(Workspace workspace, Config.JavaModule module, List<Path> libraries, Path directory, boolean proposing) {
        this.proposing = proposing;
        this.workspace = workspace;
        this.module = module;
        this.directory = directory;
        this.libraries = libraries;
    }

    /** Starts the JVM, if there is none, and does not wait for it. */
    void warmUp() throws IOException {
        if (jvm == null) {
            jvm = new Jvm(workspace.newDirectory());
        }
    }

    Outcome run(Request.Kind kind, String test, List<Path> classes, Duration timeout)
            throws IOException, InterruptedException {
        warmUp();
        Jvm current = requireNonNull(jvm);
        Outcome outcome = current.run(kind, test, classes, timeout);
        if (outcome.kind() == Outcome.Kind.TIMED_OUT || outcome.kind() == Outcome.Kind.CRASHED) {
            stop();
        }
        return outcome;
    }

    /** The next test gets a new JVM. */
    void stop() {
        if (jvm != null) {
            jvm.tree.close();
            jvm = null;
        }
    }

    private List<String> command(Path home, String signal) throws IOException {
        Set<Path> classPath = new LinkedHashSet<>(libraries);
        classPath.add(BuildTools.loaded(RunnerMain.class.getName()).orElseThrow());
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-ea",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-Dlockstep.reports=",
                "-Djna.tmpdir=" + Files.createDirectory(home.resolve("jna")),
                "-Djava.io.tmpdir=" + Files.createDirectory(home.resolve("tmp"))));
        if (proposing) {
            command.addAll(List.of("-Duser.home=" + home.resolve("home"), "-D" + JavaTrials.PROPOSING + "=true"));
        }
        command.addAll(module.jvmArgs());
        command.addAll(List.of("-cp", Layout.join(List.copyOf(classPath)), RunnerMain.class.getName(), signal));
        return command;
    }

    private final class Jvm {
        private final String signal = UUID.randomUUID().toString();
        /** True each time the JVM is ready for a request, false once it has ended. */
        private final BlockingQueue<Boolean> ready = new LinkedBlockingQueue<>();

        private final Queue<String> lastLines = new ConcurrentLinkedQueue<>();
        private final Path reply;
        private final ProcessTree tree;
        private final ObjectOutputStream requests;
        private boolean started;

        Jvm(Path home) throws IOException {
            reply = home.resolve("reply");
            var builder = new ProcessBuilder(command(home, signal))
                    .directory(directory.toFile())
                    .redirectErrorStream(true);
            if (proposing) {
                builder.environment().keySet().removeIf(name -> name.matches("XDG_\\w+_HOME"));
                builder.environment()
                        .put("HOME", Files.createDirectory(home.resolve("home")).toString());
            }
            tree = workspace.start(builder);
            requests = new ObjectOutputStream(tree.process().getOutputStream());
            var listener = new Thread(this::listen, "fault-matrix runner output");
            listener.setDaemon(true);
            listener.start();
        }

        Outcome run(Request.Kind kind, String test, List<Path> classes, Duration timeout)
                throws IOException, InterruptedException {
            if (!started && !Boolean.TRUE.equals(ready.poll(START_LIMIT.toMillis(), TimeUnit.MILLISECONDS))) {
                return crashed("did not start");
            }
            started = true;
            try {
                requests.writeObject(new Request(
                        kind,
                        test,
                        classes.stream().map(Path::toString).toList(),
                        reply.toString(),
                        module.endProcesses()));
                requests.flush();
            } catch (IOException e) {
                return crashed("ended before the test");
            }
            Boolean answered = ready.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (answered == null) {
                return Outcome.timedOut("The test", timeout);
            }
            if (!answered) {
                return crashed("ended during the test, with exit code "
                        + tree.process().waitFor());
            }
            try (var in = new ObjectInputStream(Files.newInputStream(reply))) {
                return (Outcome) in.readObject();
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }

        private Outcome crashed(String how) {
            return new Outcome(Outcome.Kind.CRASHED, "The JVM " + how + "\n" + String.join("\n", lastLines));
        }

        private void listen() {
            try (BufferedReader output = tree.process().inputReader()) {
                for (String line = output.readLine(); line != null; line = output.readLine()) {
                    if (line.contains(signal)) {
                        lastLines.clear();
                        ready.add(true);
                    } else if (lastLines.add(line) && lastLines.size() > KEPT_LINES) {
                        lastLines.poll();
                    }
                }
            } catch (IOException e) {
                lastLines.add(e.toString());
            }
            ready.add(false);
        }
    }
}
