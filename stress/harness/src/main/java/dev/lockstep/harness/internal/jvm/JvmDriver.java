package dev.lockstep.harness.internal.jvm;

import dev.lockstep.harness.Program;
import dev.lockstep.harness.internal.agent.AgentJar;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.JvmMode;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.ptrace.Resident;
import dev.lockstep.harness.internal.ptrace.Support;
import dev.lockstep.harness.internal.stepper.Wire;
import dev.lockstep.harness.internal.worker.Parcel;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs a serialized program in a worker JVM. */
public final class JvmDriver implements Driver {
    private static final WorkerPool<Worker> UNTRACED = new WorkerPool<>(Worker::kill);
    private static final WorkerPool<Resident> TRACED = new WorkerPool<>(Resident::close);

    private final byte[] program;
    private final ClassPaths classPaths;
    private final boolean alwaysFresh;

    public JvmDriver(Program<?> program, boolean alwaysFresh) {
        Set<ClassLoader> loaders = new LinkedHashSet<>();
        try {
            this.program = Parcel.pack(program, loaders::add);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "A program runs in another JVM, so all that it captures must be serializable: " + e, e);
        }
        this.classPaths = ClassPaths.of(loaders);
        this.alwaysFresh = alwaysFresh;
    }

    @Override
    public ActorProcess start(Launch launch) throws IOException {
        boolean fresh = alwaysFresh || launch.cold();
        JvmMode mode = launch.jvm();
        var job = new Wire.Job(
                launch.name(),
                launch.root().toString(),
                classPaths.overlayId(),
                classPaths.overlay(),
                fresh || mode.endsJvm(),
                new JvmMode(
                        mode.traced(),
                        mode.mayStartAgain() && !Support.isKnownToFail(),
                        mode.namesSources(),
                        !fresh && mode.endsJvm()),
                program);
        return mode.traced() ? traced(launch, job) : untraced(launch, job);
    }

    private static boolean needsAFreshJvm(Wire.Job job) {
        return job.lastJob() && !job.mode().endsJvm();
    }

    private ActorProcess untraced(Launch launch, Wire.Job job) throws IOException {
        List<String> base = classPaths.base();
        Worker warm = needsAFreshJvm(job)
                ? null
                : UNTRACED.take(
                                base,
                                launch.name(),
                                each -> each.isUsable()
                                        && !(each.hasStrayed && job.mode().mayStartAgain()))
                        .orElse(null);
        Worker worker = warm == null ? Worker.start(base) : warm;
        worker.forgetStderr();
        var actor = new JvmActor(
                worker, launch, job, classPaths.loader(), () -> UNTRACED.giveBack(worker, base, launch.name()));
        actor.begin();
        return actor;
    }

    private ActorProcess traced(Launch launch, Wire.Job job) throws IOException {
        Support.require();
        List<String> base = classPaths.base();
        List<String> hookOptions = AgentJar.jvmOptions();
        Resident warm = needsAFreshJvm(job)
                ? null
                : TRACED.take(base, launch.name(), each -> true).orElse(null);
        Resident resident = warm == null ? new Resident(own -> WorkerCommand.traced(base, hookOptions, own)) : warm;
        var bytes = new ByteArrayOutputStream();
        job.writeTo(new DataOutputStream(bytes));
        return resident.run(
                launch,
                bytes.toByteArray(),
                finish -> JvmActor.outcomeOf(
                        finish[0], Arrays.copyOfRange(finish, 1, finish.length), classPaths.loader()),
                job.lastJob() ? null : () -> TRACED.giveBack(resident, base, launch.name()));
    }
}
