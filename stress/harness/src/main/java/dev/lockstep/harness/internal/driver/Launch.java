package dev.lockstep.harness.internal.driver;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where and how an actor starts.
 *
 * @param root the watched directory, as a real path
 * @param out a directory that is not watched, emptied for each schedule
 * @param cold whether a driver that keeps processes warm must use a new one
 * @param realKill whether {@link ActorProcess#kill} must be a SIGKILL even if that loses a warm process
 * @param patience how long the actor may take to reach its next step
 * @param world is the same for all actors of a schedule
 */
public record Launch(
        String name,
        Path root,
        Path out,
        boolean cold,
        boolean realKill,
        Duration patience,
        World world,
        JvmMode jvm) {}
