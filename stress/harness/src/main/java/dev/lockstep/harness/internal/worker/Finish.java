package dev.lockstep.harness.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.internal.stepper.Wire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a program ended, as the harness is sent it. */
@SuppressWarnings("ArrayRecordComponent") // Finishes are never compared.
record Finish(byte kind, byte[] parcel) {
    static Finish of(Wire.Job job, ClassLoader loader, Context context) throws IOException {
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Program<?> program = (Program<?>) requireNonNull(unpack(job, loader));
            return new Finish(Wire.RETURNED, packResult(program.run(context)));
        } catch (Throwable thrown) {
            return threw(thrown);
        } finally {
            // The next program must not inherit an interrupt.
            Thread.interrupted();
        }
    }

    static Finish threw(Throwable thrown) throws IOException {
        return new Finish(Wire.THREW, packThrown(thrown));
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
