package dev.lockstep.sessions.internal.cli;

/** Starts the {@code sessions} command in this process. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // JNA would otherwise start ldconfig to find the C library, which is already loaded.
        System.getProperties().putIfAbsent("jna.platform.library.path", "");
        System.exit(SessionsCommand.run(Surroundings.ofThisProcess(), arguments));
    }
}
