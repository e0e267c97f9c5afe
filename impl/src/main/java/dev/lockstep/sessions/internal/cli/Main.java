package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;

/** Starts the {@code sessions} command in this process. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // JNA would otherwise start ldconfig to find the C library, which is already loaded.
        System.getProperties().putIfAbsent("jna.platform.library.path", "");
        Surroundings surroundings = Surroundings.ofThisProcess();
        if (arguments.length > 0 && arguments[0].equals("prune")) {
            new Thread(() -> loadLibraries(surroundings.locks()), "load-libraries").start();
        }
        System.exit(SessionsCommand.run(surroundings, arguments));
    }

    /** Loads JNA and Jackson on a second core while the arguments are parsed. It touches no store. */
    private static void loadLibraries(FileLocks locks) {
        try {
            locks.capacity();
            Json.parse(new byte[] {'{', '}'}, 0, 2);
        } catch (IOException | LinkageError reportedOnFirstUse) {
            // A command that needs the library meets the same error.
        }
    }
}
