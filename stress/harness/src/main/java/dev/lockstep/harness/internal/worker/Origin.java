package dev.lockstep.harness.internal.worker;

import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whose a class is, which decides how closely its static state is watched. */
enum Origin {
    /** The JDK, the harness and what the worker needs for itself. They are loaded once. */
    SHARED,
    /** A jar in the repository of Maven or the cache of Gradle. */
    LIBRARY,
    /** All else. */
    PROGRAM;

    private static final Pattern FETCHED =
            Pattern.compile(".*/([^/]+)/([^/]+)/\\1-\\2[^/]*\\.jar|.*/modules-\\d+/files-[^/]+/.*\\.jar");
    private static final String HARNESS_PACKAGE = "dev/lockstep/harness/";

    /** The agent is among these because it comes from a jar of its own. */
    private static final List<String> SHARED_PACKAGES =
            List.of("com/sun/jna/", "net/bytebuddy/", "org/jspecify/", HARNESS_PACKAGE + "internal/agent/");

    private static final String HARNESS = entryOf(HARNESS_PACKAGE + "Context.class");

    static Origin of(Class<?> type) {
        return of(type.getClassLoader(), type.getName().replace('.', '/'), type.getProtectionDomain());
    }

    /** Whose class this thread is initializing, if it is at that. */
    static Optional<Origin> ofInitializer() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("<clinit>"))
                        .map(frame -> of(frame.getDeclaringClass()))
                        .findFirst());
    }

    /** Takes a name with slashes. A loader that a program makes itself goes with that program's state. */
    static Origin of(@Nullable ClassLoader loader, String name, @Nullable ProtectionDomain domain) {
        boolean ours = loader instanceof ChildFirst
                || ClassLoader.getSystemClassLoader().equals(loader);
        CodeSource source = ours && domain != null ? domain.getCodeSource() : null;
        if (source == null || source.getLocation() == null) {
            return SHARED;
        }
        String entry = source.getLocation().toString();
        if (entry.startsWith("jrt:") || entry.equals(HARNESS) || inSharedPackage(name)) {
            return SHARED;
        }
        return FETCHED.matcher(entry).matches() ? LIBRARY : PROGRAM;
    }

    /** Takes the name of a class file on the worker's own class path. */
    static boolean isShared(String file) {
        String entry = entryOf(file);
        return entry.startsWith("jrt:") || entry.equals(HARNESS) || inSharedPackage(file);
    }

    private static boolean inSharedPackage(String name) {
        for (String prefix : SHARED_PACKAGES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the directory or jar from which the worker would load a file, spelled as a code source is. */
    private static String entryOf(String file) {
        return entryOf(ClassLoader.getSystemResource(file), file);
    }

    static String entryOf(@Nullable URL url, String file) {
        String text = url == null ? "" : url.toString();
        if (text.startsWith("jar:")) {
            return text.substring("jar:".length(), text.lastIndexOf("!/"));
        }
        // The file's name may be escaped in the URL, but its slashes are not.
        int end = text.length();
        for (long slashes = file.chars().filter(letter -> letter == '/').count(); slashes >= 0 && end > 0; slashes--) {
            end = text.lastIndexOf('/', end - 1);
        }
        return text.substring(0, Math.min(end + 1, text.length()));
    }
}
