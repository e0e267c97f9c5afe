package dev.lockstep.harness.internal.ptrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.JvmMode;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Steps shell commands by hand. They run in {@link #out}, and {@code $R} is the root. */
@ExtendWith(NeedsPtrace.class)
abstract class DriverFixture {
    Path root;
    Path out;
    World world;
    private final List<ActorProcess> started = new ArrayList<>();

    @BeforeEach
    void makeDirectories(@TempDir Path directory) throws IOException {
        root = Files.createDirectory(directory.toRealPath().resolve("root"));
        out = Files.createDirectory(root.resolveSibling("out"));
        world = World.around(root, VirtualClock.Origin.PRESENT, Deadline.NONE);
    }

    @AfterEach
    void endActors() {
        started.forEach(ActorProcess::close);
        world.close();
    }

    ActorProcess start(String command) {
        return start(command, Duration.ofMinutes(2));
    }

    ActorProcess start(String command, Duration patience) {
        var launch = new Launch("actor" + started.size(), root, out, false, true, patience, world, JvmMode.UNTRACED);
        ActorProcess actor = new NativeActor("R=$LOCKSTEP_ROOT; " + command, out, launch);
        started.add(actor);
        return actor;
    }

    /** The pending step as a trace would show it. */
    String next(ActorProcess actor) {
        Operation step = actor.pending();
        assertThat(step).as("a step, after %s", actor.stderr()).isNotNull();
        return (step.op() + " " + step.path() + " " + step.target())
                .replace(root + "/", "")
                .replace(root.toString(), ".")
                .strip();
    }

    String step(ActorProcess actor) {
        return next(actor) + " " + actor.grant().text();
    }

    void runUntil(ActorProcess actor, String step) {
        while (!next(actor).equals(step)) {
            assertThat(actor.grant().text()).isNotEqualTo("blocked");
        }
    }

    List<String> finish(ActorProcess actor) {
        var steps = new ArrayList<String>();
        while (actor.pending() != null) {
            steps.add(step(actor));
            assertThat(steps.get(steps.size() - 1)).doesNotEndWith(" blocked");
        }
        return steps;
    }
}
