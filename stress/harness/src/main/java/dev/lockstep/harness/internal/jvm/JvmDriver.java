package dev.lockstep.harness.internal.jvm;

import dev.lockstep.harness.Program;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.stepper.Wire;
import dev.lockstep.harness.internal.worker.Parcel;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Runs a serialized program in a worker JVM. */
public final class JvmDriver implements Driver {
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
        Worker worker = fresh ? Worker.start(classPaths.base()) : WorkerPool.take(classPaths.base(), launch.name());
        JvmActor actor = new JvmActor(worker, launch, fresh, classPaths.loader());
        actor.begin(
                new Wire.Job(launch.root().toString(), classPaths.overlayId(), classPaths.overlay(), fresh, program));
        return actor;
    }
}
