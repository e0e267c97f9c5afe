package dev.lockstep.harness.internal.agent;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from a stack who is at work. */
public final class Callers {
    private static final Pattern OURS =
            Pattern.compile("dev\\.lockstep\\.harness\\.internal\\.(agent|nio|stepper|worker)\\.|com\\.sun\\.jna\\.");

    private Callers() {}

    /** The file and line of the first frame outside the JDK and the harness, or nothing. */
    public static String lineOf(StackTraceElement[] stack) {
        return first(stack).map(Callers::line).orElse("");
    }

    /** The same frame of this thread, as words to add to a gap. */
    public static String here() {
        return first(new Throwable().getStackTrace())
                .map(frame -> ", at " + frame.getClassName() + "." + frame.getMethodName() + "(" + line(frame) + ")")
                .orElse("");
    }

    private static Optional<StackTraceElement> first(StackTraceElement[] stack) {
        return Stream.of(stack)
                .filter(frame ->
                        !isJdks(frame) && !OURS.matcher(frame.getClassName()).lookingAt())
                .findFirst();
    }

    /** The JDK's proxies have modules of their own, and the classes of lambdas have no source. */
    private static boolean isJdks(StackTraceElement frame) {
        String module = Objects.toString(frame.getModuleName(), "");
        return module.startsWith("java.")
                || module.startsWith("jdk.")
                || frame.getClassName().contains("$$Lambda");
    }

    private static String line(StackTraceElement frame) {
        return Objects.toString(frame.getFileName(), frame.getClassName())
                + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
    }

    /** JNA unpacks its library into a directory that all JVMs share, and runs {@code ldconfig -p} to find others. */
    static boolean isJnaStarting() {
        return include(Set.of("com.sun.jna.NativeLibrary", "com.sun.jna.Native"));
    }

    /** Whether the thread that is being started only frees what the collector has found. */
    public static boolean startsACleaner() {
        return include(Set.of("jdk.internal.ref.CleanerImpl", "com.sun.jna.internal.Cleaner"));
    }

    private static boolean include(Set<String> classes) {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> classes.contains(frame.getClassName())));
    }
}
