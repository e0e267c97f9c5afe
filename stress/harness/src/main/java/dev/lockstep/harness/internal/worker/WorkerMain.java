package dev.lockstep.harness.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Program;
import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.stepper.Stepper;
import dev.lockstep.harness.internal.stepper.Wire;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A worker JVM. It runs one program after another until its input ends. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] arguments) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        endWithTheHarness();
        Loaders loaders = new Loaders();
        Escapes escapes = Escapes.listen();
        try {
            while (true) {
                Wire.Job job = Wire.Job.readFrom(in);
                Path root = Path.of(job.root());
                var stepper = new Stepper(in, out, escapes);
                ClassLoader loader = escapes.excusing(() -> loaders.loaderFor(job));
                escapes.watch(root, stepper::unmodelled, stepper::usedOutside);
                run(job, loader, stepper, loaders);
                if (job.lastJob()) {
                    // Shutdown hooks are still to run.
                    escapes.watch(
                            root,
                            gap -> {
                                stepper.unmodelled(gap);
                                stepper.sendAfterExit();
                            },
                            use -> {
                                stepper.usedOutside(use);
                                stepper.sendAfterExit();
                            });
                    System.exit(0);
                }
            }
        } catch (EOFException harnessIsGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** A program that hangs would never notice the end of the input. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static void endWithTheHarness() {
        Optional<ProcessHandle> harness = ProcessHandle.current().parent();
        if (harness.isPresent()) {
            harness.get().onExit().thenRun(() -> Runtime.getRuntime().halt(1));
        }
    }

    private static void run(Wire.Job job, ClassLoader loader, Stepper stepper, Loaders loaders) throws IOException {
        Thread.currentThread().setContextClassLoader(loader);
        byte ending = Wire.RETURNED;
        byte[] parcel;
        try {
            Program<?> program = (Program<?>) requireNonNull(unpack(job, loader));
            parcel = packResult(program.run(new WorkerContext(stepper, Path.of(job.root()))));
        } catch (Throwable thrown) {
            ending = Wire.THREW;
            parcel = packThrown(thrown);
        }
        // The next program must not inherit an interrupt.
        Thread.interrupted();
        if (stepper.unseen(loaders::needsNewJvm)) {
            stepper.retire();
        }
        stepper.exit(ending, parcel, !job.lastJob());
    }

    // These failures are errors, so that no invariant can take them for the program's own refusal.

    private static @Nullable Object unpack(Wire.Job job, ClassLoader loader) {
        try {
            return Parcel.unpack(job.program(), loader);
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw new LinkageError("The worker cannot load the program: " + e, e);
        }
    }

    private static byte[] packResult(@Nullable Object result) {
        try {
            return Parcel.pack(result, loader -> {});
        } catch (IOException e) {
            throw new LinkageError("A program's result must be serializable: " + e, e);
        }
    }

    private static byte[] packThrown(Throwable thrown) throws IOException {
        try {
            return Parcel.pack(thrown, loader -> {});
        } catch (IOException notSerializable) {
            Throwable copy = thrown instanceof Error ? new Error(thrown.toString()) : new Exception(thrown.toString());
            copy.setStackTrace(thrown.getStackTrace());
            return Parcel.pack(copy, loader -> {});
        }
    }
}
