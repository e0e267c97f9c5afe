package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.matrix.internal.trial.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The main class of a runner. It shares a class path with the project, so it uses only the JDK and JUnit. */
final class RunnerMain {
    private @Nullable ChildFirstLoader kept;
    private List<String> keptClasses = List.of();

    private RunnerMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        PrintStream out = System.out;
        InputStream in = System.in;
        System.setIn(InputStream.nullInputStream());
        BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
        var reader = new Thread(() -> readUntilOrphaned(in, requests), "fault-matrix requests");
        reader.setDaemon(true);
        reader.start();
        var runner = new RunnerMain();
        while (true) {
            out.println(arguments[0]);
            out.flush();
            Request request = requests.take();
            Outcome outcome = runner.run(request);
            try (var reply = new ObjectOutputStream(Files.newOutputStream(Path.of(request.reply())))) {
                reply.writeObject(outcome);
            }
        }
    }

    /** The end of the input means that the matrix has died, perhaps while a test hangs here. */
    private static void readUntilOrphaned(InputStream in, Queue<Request> requests) {
        try (var objects = new ObjectInputStream(in)) {
            while (true) {
                requests.add((Request) objects.readObject());
            }
        } catch (IOException | ClassNotFoundException end) {
            endDescendants();
            System.exit(0);
        }
    }

    private static void endDescendants() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    private ChildFirstLoader loaderFor(Request request, ClassLoader parent) throws IOException {
        // Classes that remember processes cannot go on once those have been ended.
        boolean keeps = request.kind() == Request.Kind.RUN_NEXT && !request.endProcesses();
        if (kept == null || !keeps || !keptClasses.equals(request.classes())) {
            if (kept != null) {
                kept.close();
            }
            kept = new ChildFirstLoader(request.classes(), parent);
        }
        keptClasses = keeps ? request.classes() : List.of();
        return kept;
    }

    private Outcome run(Request request) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader parent = thread.getContextClassLoader();
        var defaults = new JvmDefaults();
        ChildFirstLoader loader = loaderFor(request, parent);
        try {
            thread.setContextClassLoader(loader);
            // A test that forks a JVM of its own passes the mutant on with this property.
            List<String> classPath = new ArrayList<>(request.classes());
            classPath.add(System.getProperty("java.class.path"));
            System.setProperty("java.class.path", String.join(File.pathSeparator, classPath));
            return request.kind() == Request.Kind.LIST
                    ? TestListing.of(request.classes())
                    : JunitRun.of(request.test(), loader);
        } catch (RuntimeException | LinkageError e) {
            return new Outcome(
                    Outcome.Kind.CRASHED,
                    "JUnit could not run the test; the class path needs a test engine and the junit-platform-launcher"
                            + " of the same version\n" + JunitRun.messages(e));
        } finally {
            thread.setContextClassLoader(parent);
            defaults.restore();
            if (request.endProcesses()) {
                endDescendants();
            }
            // An interrupt that the test left behind is not meant for the runner.
            Thread.interrupted();
        }
    }
}
