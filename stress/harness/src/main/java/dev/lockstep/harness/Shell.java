package dev.lockstep.harness;

import dev.lockstep.harness.internal.ptrace.NativeActor;
import dev.lockstep.harness.internal.ptrace.Support;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Native actors: any program, unmodified, stepped at its system calls. They need Linux on x86-64, and permission to
 * trace their own children.
 */
public final class Shell {
    private Shell() {}

    /** Runs a command in the current directory. See {@link #command(String, Path)}. */
    public static Role<Outcome.Exited> command(String command) {
        return command(command, Path.of(""));
    }

    /**
     * Runs a command with {@code /bin/sh}. The shell and all that it starts are one actor, which ends with the last of
     * them. {@code LOCKSTEP_ROOT} names the shared directory, and {@code LOCKSTEP_OUT} names {@link State#out}.
     *
     * @throws UnsupportedOperationException if there is an {@link #obstacle}
     */
    public static Role<Outcome.Exited> command(String command, Path directory) {
        Support.require();
        return Role.drivenBy(NativeActor.driver(command, directory));
    }

    /** Returns one line on why native actors cannot run on this machine, if they cannot. Skip the test with it. */
    public static Optional<String> obstacle() {
        return Support.obstacle();
    }
}
