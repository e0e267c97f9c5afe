package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.ptrace.Mail;
import dev.lockstep.harness.internal.stepper.Wire;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A worker JVM under the native driver. Its programs use the JDK as it is. */
public final class TracedMain {
    private final Loaders loaders = new Loaders();
    private final ShutdownHooks hooks = new ShutdownHooks();
    private final Threads threads = new Threads();
    private final Seeds seeds = new Seeds();

    private TracedMain() {}

    public static void main(String[] arguments) throws IOException {
        System.setIn(InputStream.nullInputStream());
        new TracedMain().work();
    }

    private void work() throws IOException {
        Agent.listen(this::passed);
        threads.answerQuestions();
        boolean hasHooks = threads.anyStarted();
        DataInputStream jobs = Post.answers();
        while (Post.send(Mail.READY, "")) {
            if (!hasHooks) {
                Post.send(Mail.GAP, Escapes.cannotWatch(List.of(Agent.THREAD)));
            }
            run(Wire.Job.readFrom(jobs));
            boolean leftFilesOpen = !Post.send(Mail.VACATES, "");
            if (leftFilesOpen) {
                // The JDK would refuse a second lock on a file of the same number.
                JdkStatics.read("sun.nio.ch.FileLockTable", "lockMap").ifPresent(locks -> ((Map<?, ?>) locks).clear());
            }
            if (hooks.takeNeedsReload() || leftFilesOpen) {
                loaders.distrust();
            }
            if (loaders.needsNewJvm() || (threads.anyOfALibrary() && loaders.needsReload())) {
                Post.send(Mail.SPENT, "");
            }
        }
    }

    private void run(Wire.Job job) throws IOException {
        ClassLoader loader = loaders.loaderFor(job);
        threads.beginJob();
        seeds.begin(job.actor());
        Finish finish = Finish.of(job, loader, new TracedContext(Path.of(job.root())));
        threads.awaitThoseThatAreNoDaemons();
        hooks.take(job).run(true);
        if (hooks.putsOneOff(job)) {
            Post.send(Mail.PUT_OFF_A_HOOK, "");
        }
        if (job.lastJob()) {
            hooks.deleteTheRest();
        }
        Optional<Error> error = threads.firstError();
        if (error.isPresent()) {
            finish = Finish.threw(error.get());
        }
        Post.send(
                Mail.ENDS,
                ByteBuffer.allocate(1 + finish.parcel().length)
                        .put(finish.kind())
                        .put(finish.parcel())
                        .array());
    }

    private void passed(String hook, Object subject) {
        switch (hook) {
            case Agent.THREAD -> threads.starting((Thread) subject);
            case Agent.SHUTDOWN_HOOK -> hooks.added((Thread) subject);
            case Agent.RANDOM -> seeds.made((Random) subject);
            case Agent.HALT -> Post.send(Mail.HALTS, subject.toString());
            default -> {}
        }
    }
}
