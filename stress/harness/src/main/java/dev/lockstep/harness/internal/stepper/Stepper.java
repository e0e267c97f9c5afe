package dev.lockstep.harness.internal.stepper;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.agent.Callers;
import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stops one program before each step until the harness answers, and keeps its open files for its exit to close. */
public final class Stepper {
    /** A program that catches everything and tries again would never unwind. */
    private static final int MOST_STEPS_AFTER_DEATH = 10_000;

    private final DataInputStream in;
    private final DataOutputStream out;
    private final Thread mainThread = Thread.currentThread();
    private final Map<Long, Closeable> openFiles = new LinkedHashMap<>();
    private final Escapes escapes;
    private final Outbox outbox;
    private final boolean namesSources;
    private final FcntlFiles fcntl = new FcntlFiles();
    private final FileClock fileClock = new FileClock();
    private long nextHandle;
    private boolean over;
    private int stepsAfterDeath;
    private boolean hasReadTimes;
    private boolean isUnguarded;
    private Dialect dialect = Dialect.LATEST;

    /** The open files that have met a full disk, which lasts. */
    private final Set<Long> full = new HashSet<>();

    /** The real work of a step. */
    public interface Action<T> {
        T run() throws IOException;
    }

    private interface Message {
        void write() throws IOException;
    }

    /** Unwinds a program whose actor is dead. */
    private static final class Dead extends Error {
        Dead() {
            super("The actor has ended", null, false, false);
        }
    }

    public Stepper(DataInputStream in, DataOutputStream out, Escapes escapes, Outbox outbox, boolean namesSources) {
        this.outbox = outbox;
        this.namesSources = namesSources;
        this.escapes = escapes;
        this.in = in;
        this.out = out;
    }

    public <T> T step(Operation operation, Action<T> action) throws IOException {
        return step(operation, action, value -> StepResult.OK);
    }

    private synchronized <T> T step(Operation operation, Action<T> action, Function<T, StepResult> result)
            throws IOException {
        IoError error = await(operation);
        if (error != null) {
            throw refuse(operation, error);
        }
        T value = perform(action, result);
        fileClock.took(operation);
        return value;
    }

    /** Takes a step that gives a file a new name. */
    public void name(Operation operation, Action<?> action) throws IOException {
        step(operation, action);
        escapes.named();
    }

    /** For a call in which the JDK opens and closes the file, which releases the process's locks on it. */
    public synchronized Operation closingItsFile(Operation operation) {
        return fcntl.any() ? operation.with(Operation.Flag.RELEASES) : operation;
    }

    /** Takes a step that opens a file, and returns its handle. */
    public synchronized <T extends Closeable> Opened<T> open(Operation operation, Action<T> action) throws IOException {
        long handle = nextHandle++;
        T file = step(operation, action, opened -> StepResult.opened(handle));
        openFiles.put(handle, file);
        return new Opened<>(file, handle);
    }

    public record Opened<T>(T file, long handle) {}

    /** Takes steps that try for a lock: one, or if the operation is blocking, as many as it takes. */
    public synchronized <T> Optional<T> lock(Operation operation, Action<Optional<T>> attempt) throws IOException {
        if (operation.has(Operation.Flag.FCNTL)) {
            fcntl.add(openFiles.get(operation.handle()));
        }
        boolean blocking = operation.has(Operation.Flag.BLOCKING);
        StepResult refused = blocking ? StepResult.BLOCKED : StepResult.BUSY;
        Optional<T> lock;
        do {
            lock = step(
                    operation.with(Operation.Flag.GUARDS),
                    attempt,
                    taken -> taken.isPresent() ? StepResult.OK : refused);
        } while (blocking && lock.isEmpty());
        return lock;
    }

    /** Takes a step that writes, and does the short write instead if the disk is to fill up. */
    public synchronized int write(Operation operation, Action<Integer> whole, @Nullable Action<Integer> part)
            throws IOException {
        IoError error = await(operation);
        if (error == null && full.contains(operation.handle())) {
            throw refuse(operation, IoError.ENOSPC);
        }
        if (error == IoError.ENOSPC && part != null && full.add(operation.handle())) {
            return perform(part, written -> StepResult.SHORT_WRITE);
        }
        if (error != null) {
            throw refuse(operation, error);
        }
        fileClock.took(operation);
        return perform(whole, written -> StepResult.OK);
    }

    /** Closes a file. That is a step only if it can release a lock, since nothing else could tell when it happened. */
    public synchronized void close(Operation operation, boolean isLockFile) throws IOException {
        Closeable file = openFiles.get(operation.handle());
        boolean releases = file != null && (isLockFile || fcntl.mayInclude(file));
        boolean idle = file != null && !releases && fcntl.any();
        if (idle) {
            outbox.metIdleClose();
        }
        if (file != null && (releases || (idle && dialect.countsIdleCloses()))) {
            step(operation, () -> {
                openFiles.remove(operation.handle());
                file.close();
                return true;
            });
        } else {
            closeWithoutStep(operation.handle());
        }
    }

    public synchronized void closeWithoutStep(long handle) throws IOException {
        Closeable file = openFiles.remove(handle);
        if (file != null) {
            closeUnseen(file);
        }
    }

    /** Whether the step under way is to be taken with its guard turned off. */
    public synchronized boolean isUnguarded() {
        return isUnguarded;
    }

    /** What the step that was granted last means. */
    public synchronized Dialect dialect() {
        return dialect;
    }

    /** Passes on the start of what the step under way reads or writes, for a trace to show. */
    public synchronized void show(ByteBuffer bytes, int from, int length) {
        if (namesSources && length > 0) {
            tell(Wire.DATA, () -> Wire.writeText(out, Glimpse.quote(bytes.slice(from, length))));
        }
    }

    /** Says that the program has been given a time of this file. */
    public synchronized void readTimeOf(String path) {
        if (fileClock.readTimeOf(path)) {
            outbox.usedRealTime("it can tell a file's age by the time of one that it has written");
        }
        readTimes();
    }

    /** Says that the program has used a file's time. */
    public synchronized void readTimes() {
        if (!hasReadTimes) {
            hasReadTimes = true;
            tell(Wire.READ_TIMES, () -> {});
        }
    }

    /** Does real work that no other actor can affect or observe, and that is therefore no step. */
    public <T> T unseen(Action<T> action) throws IOException {
        return escapes.excusing(action::run);
    }

    private void closeUnseen(Closeable file) throws IOException {
        unseen(() -> {
            file.close();
            return true;
        });
    }

    /** Reports a gap with the next message. */
    public void unmodelled(String what) {
        outbox.unmodelled(what);
    }

    /** Says that the program is about to get an answer that the default file system would not give. */
    public void wouldTrace(String what) {
        outbox.wouldTrace(what);
    }

    /** Takes a step before shutdown hooks, and returns whether they are to run. Version 1 left them out. */
    public boolean beginShutdown() throws IOException {
        try {
            step(Operation.gate("before the shutdown hooks"), () -> true);
            return dialect().version() > 1;
        } catch (Dead abandoned) {
            return false;
        }
    }

    public synchronized void note(String text) {
        tell(Wire.NOTE, () -> Wire.writeText(out, text));
    }

    /** Asks the harness to give this worker no other program. */
    public synchronized void retire() throws IOException {
        out.write(Wire.SPENT);
    }

    /** Takes the exit step and sends the outcome. A JVM that really exits leaves its files to the system. */
    public synchronized void exit(byte ending, byte[] parcel, boolean closeFiles) throws IOException {
        try {
            await(Operation.exit());
            if (closeFiles) {
                closeAll();
            }
            tell(Wire.RESULT, () -> Wire.writeResult(out, StepResult.OK));
            tell(ending, () -> Wire.writeBytes(out, parcel));
        } catch (Dead abandoned) {
            // A dead program's gaps count too: what it does to the disk as it unwinds, a killed process would not do.
            outbox.sendTo(out);
            out.write(Wire.ABANDONED);
        }
        over = true;
        out.flush();
    }

    private @Nullable IoError await(Operation operation) throws IOException {
        if (over) {
            if (stepsAfterDeath++ > MOST_STEPS_AFTER_DEATH) {
                Runtime.getRuntime().halt(1);
            }
            throw new Dead();
        }
        if (!Thread.currentThread().equals(mainThread)) {
            unmodelled("it uses files from a second thread");
        }
        if (namesSources) {
            tell(Wire.SOURCE, () -> Wire.writeText(out, Callers.lineOf(new Throwable().getStackTrace())));
        }
        tell(Wire.PENDING, () -> Wire.writeOperation(out, operation));
        int order = receive();
        if (order == Wire.ABANDON) {
            over = true;
            closeAll();
            throw new Dead();
        }
        if (order == Wire.REFUSE_DEADLOCK) {
            report(StepResult.WOULD_DEADLOCK);
            throw new IOException("Resource deadlock avoided");
        }
        isUnguarded = order == Wire.UNGUARDED;
        return order == Wire.GRANT || isUnguarded ? null : Wire.ERRORS.get(order - Wire.FAIL);
    }

    private <T> T perform(Action<T> action, Function<T, StepResult> result) throws IOException {
        T value;
        try {
            value = escapes.excusing(action::run);
        } catch (IOException | RuntimeException | Error e) {
            report(StepResult.failed(Errors.codeOf(e)));
            throw e;
        }
        report(result.apply(value));
        return value;
    }

    private IOException refuse(Operation operation, IoError error) {
        if (error == IoError.ENOSPC) {
            full.add(operation.handle());
        }
        report(StepResult.failed(error.name()));
        return Errors.exceptionFor(error, operation);
    }

    private void report(StepResult result) {
        tell(Wire.RESULT, () -> Wire.writeResult(out, result));
    }

    private void closeAll() {
        for (Closeable file : openFiles.values()) {
            try {
                closeUnseen(file);
            } catch (IOException | RuntimeException e) {
                // A lock that may still be held must not reach the next schedule.
                System.err.println("Cannot close a file that the actor left open: " + e);
                Runtime.getRuntime().halt(1);
            }
        }
        openFiles.clear();
    }

    private void tell(byte kind, Message body) {
        if (over) {
            return;
        }
        try {
            outbox.sendTo(out);
            out.write(kind);
            body.write();
        } catch (IOException harnessIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    private int receive() {
        try {
            out.flush();
            int order = in.readByte();
            if (order != Wire.SPEAK) {
                return order;
            }
            dialect = Wire.readDialect(in);
            return in.readByte();
        } catch (IOException harnessIsGone) {
            Runtime.getRuntime().halt(1);
            throw new Dead();
        }
    }
}
