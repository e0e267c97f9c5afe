package dev.lockstep.harness.internal.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.internal.agent.AgentJar;
import dev.lockstep.harness.internal.worker.WorkerMain;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.ShutdownHookProcessDestroyer;
import org.apache.commons.exec.launcher.CommandLauncherFactory;
import org.jspecify.annotations.Nullable;

/** A worker JVM and its pipes. A watchdog kills it if it misses a deadline, which ends the wait for its answer. */
final class Worker {
    private static final int STDERR_TAIL_BYTES = 8 << 10;
    private static final long WATCH_MILLIS = 50;
    private static final ShutdownHookProcessDestroyer AT_EXIT = new ShutdownHookProcessDestroyer();
    private static final Set<Worker> ALIVE = ConcurrentHashMap.newKeySet();

    static {
        Thread watchdog = new Thread(Worker::watchAll, "lockstep-watchdog");
        watchdog.setDaemon(true);
        // It outlives the test that started it, and must not keep that test's class loader.
        watchdog.setContextClassLoader(null);
        watchdog.start();
    }

    final DataInputStream answers;
    final DataOutputStream orders;

    /** Whether a program has done what a search would trace it for, so that a pool or a library may be there already. */
    boolean hasStrayed;

    private final Process process;
    private byte[] stderrTail = {};
    private volatile @Nullable Long deadline;
    private volatile boolean timedOut;

    private Worker(Process process) {
        this.process = process;
        answers = new DataInputStream(process.getInputStream());
        orders = new DataOutputStream(process.getOutputStream());
    }

    static Worker start(List<String> classPath) throws IOException {
        return start(classPath, AgentJar.jvmOptions());
    }

    static Worker start(List<String> classPath, List<String> hookOptions) throws IOException {
        List<String> words = WorkerCommand.of(WorkerMain.class, classPath, hookOptions);
        CommandLine command = new CommandLine(new File(words.get(0)));
        command.addArguments(words.stream().skip(1).toArray(String[]::new), false);
        Worker worker = new Worker(CommandLauncherFactory.createVMLauncher().exec(command, null));
        AT_EXIT.add(worker.process);
        ALIVE.add(worker);
        return worker;
    }

    private static void watchAll() {
        while (true) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WATCH_MILLIS));
            ALIVE.forEach(Worker::watch);
        }
    }

    private void watch() {
        drainStderr();
        Long due = deadline;
        if (due != null && System.nanoTime() - due > 0) {
            timedOut = true;
            sendSigkill();
        }
    }

    void expectAnswerWithin(Duration patience) {
        deadline = System.nanoTime() + patience.toNanos();
    }

    void answered() {
        deadline = null;
    }

    boolean timedOut() {
        return timedOut;
    }

    boolean isUsable() {
        return !timedOut && process.isAlive();
    }

    /** Reads only what is there, so that a failure message has all that was written without waiting for more. */
    private synchronized void drainStderr() {
        try {
            InputStream stderr = process.getErrorStream();
            int available = stderr.available();
            if (available > 0) {
                byte[] all = Arrays.copyOf(stderrTail, stderrTail.length + available);
                int end = stderrTail.length + stderr.readNBytes(all, stderrTail.length, available);
                stderrTail = Arrays.copyOfRange(all, Math.max(0, end - STDERR_TAIL_BYTES), end);
            }
        } catch (IOException closed) {
            ALIVE.remove(this);
        }
    }

    synchronized String stderr() {
        drainStderr();
        return new String(stderrTail, UTF_8);
    }

    synchronized void forgetStderr() {
        drainStderr();
        stderrTail = new byte[0];
    }

    /** Waits until the process is gone, and with it its locks, and returns its exit code. */
    int awaitExit() {
        boolean interrupted = false;
        while (process.isAlive()) {
            try {
                process.waitFor();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        drainStderr();
        ALIVE.remove(this);
        AT_EXIT.remove(process);
        return process.exitValue();
    }

    void kill() {
        sendSigkill();
        awaitExit();
    }

    /** Unlike {@link Process#destroyForcibly}, this leaves the pipes open for what is still in them. */
    private void sendSigkill() {
        if (process.isAlive()) {
            List<ProcessHandle> children = process.descendants().toList();
            process.toHandle().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
