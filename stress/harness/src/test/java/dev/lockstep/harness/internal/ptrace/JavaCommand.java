package dev.lockstep.harness.internal.ptrace;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** The shell command that runs a test's main class in a JVM that starts quickly. */
public final class JavaCommand {
    private JavaCommand() {}

    public static String of(Class<?> main) {
        try {
            Path classes = Path.of(
                    main.getProtectionDomain().getCodeSource().getLocation().toURI());
            return quoted(Path.of(System.getProperty("java.home"), "bin", "java"))
                    + " -Xint -XX:+UseSerialGC -XX:-UsePerfData -cp " + quoted(classes) + " " + quoted(main.getName());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String quoted(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }
}
