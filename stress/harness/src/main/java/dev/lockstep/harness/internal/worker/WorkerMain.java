package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.stepper.Outbox;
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

/** A worker JVM that is not traced. It runs one program after another until its input ends. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] arguments) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        endWithTheHarness();
        Loaders loaders = new Loaders();
        var hooks = new ShutdownHooks();
        Escapes escapes = Escapes.listen(hooks::added);
        try {
            while (true) {
                Wire.Job job = Wire.Job.readFrom(in);
                Path root = Path.of(job.root());
                var outbox = new Outbox(job.mode().mayStartAgain());
                var stepper = new Stepper(in, out, escapes, outbox, job.mode().namesSources());
                ClassLoader loader = escapes.excusing(() -> loaders.loaderFor(job));
                escapes.watch(root, outbox);
                Finish finish = Finish.of(job, loader, new WorkerContext(stepper, root));
                shutDown(hooks.take(job), stepper);
                if (hooks.putsOneOff(job)) {
                    outbox.putOffAHook();
                }
                escapes.ended();
                if (hooks.takeNeedsReload()) {
                    loaders.distrust();
                }
                if (stepper.unseen(loaders::needsNewJvm)) {
                    stepper.retire();
                }
                stepper.exit(finish.kind(), finish.parcel(), !job.lastJob());
                if (job.lastJob()) {
                    hooks.deleteTheRest();
                    Runtime.getRuntime().halt(0);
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

    /** The thread that takes the steps can stand in for a single hook. */
    private static void shutDown(ShutdownHooks.Due due, Stepper stepper) throws IOException {
        if (!due.isEmpty() && stepper.beginShutdown()) {
            due.run(due.threads().size() > 1);
        }
    }
}
