package dev.lockstep.harness.internal.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notices when any thread of this worker reaches the root without a step, or starts a process that could. */
public final class Escapes {
    static final String WHY_NO_HOOKS = "lockstep.whyNoHooks";
    private static final Pattern OURS = Pattern.compile("dev\\.lockstep\\.harness\\.internal\\.(agent|nio|worker)\\.");

    private final ThreadLocal<Boolean> excused = ThreadLocal.withInitial(() -> false);
    private final List<String> missingHooks = new ArrayList<>(List.of(Agent.FILE, Agent.PATH, Agent.PROCESS));
    private volatile @Nullable Watch watch;

    /** Work on the real file system. */
    public interface Work<T> {
        T run() throws IOException;
    }

    private record Watch(Path root, Consumer<String> gaps) {}

    private Escapes() {}

    /** Takes the calls of the hooks, after trying them out. */
    public static Escapes listen() {
        var escapes = new Escapes();
        Set<String> heard = ConcurrentHashMap.newKeySet();
        Agent.listen((hook, subject) -> heard.add(hook));
        new File("/").exists();
        // This also loads the class, which must not happen in a hook: loading a class passes the hooks.
        Routes.leadInto(Path.of("/"), "/");
        Files.exists(Path.of("/"));
        try {
            new ProcessBuilder().start();
        } catch (IOException | IndexOutOfBoundsException thereIsNoCommand) {
            escapes.missingHooks.removeAll(heard);
        }
        Agent.listen(escapes::passed);
        return escapes;
    }

    /** Reports each escape from now on. It may do so on any thread, and under any lock. */
    public void watch(Path root, Consumer<String> gaps) {
        watch = new Watch(root, gaps);
        if (!missingHooks.isEmpty()) {
            gaps.accept("its JVM cannot be watched for I/O that takes no step: "
                    + System.getProperty(WHY_NO_HOOKS, "there is no hook in " + String.join(", ", missingHooks)));
        }
    }

    /** Does work that the harness knows of. Other threads stay watched. */
    public <T> T excusing(Work<T> work) throws IOException {
        boolean before = excused.get();
        excused.set(true);
        try {
            return work.run();
        } finally {
            excused.set(before);
        }
    }

    private void passed(String hook, Object subject) {
        Watch current = watch;
        if (current == null || excused.get()) {
            return;
        }
        excused.set(true);
        try {
            String what = describe(hook, subject, current.root());
            if (what != null) {
                current.gaps().accept(what + caller());
            }
        } finally {
            excused.set(false);
        }
    }

    /** Names no file, since a random name would make a new gap in each schedule. */
    private static @Nullable String describe(String hook, Object subject, Path root) {
        return switch (hook) {
            case Agent.FILE ->
                Routes.leadInto(root, (String) subject) ? "it reaches the root through java.io, with no step" : null;
            case Agent.PATH ->
                Routes.leadInto(root, (Path) subject) ? "it reaches the root by a plain path, with no step" : null;
            case Agent.RELATIVE -> "it uses a SecureDirectoryStream, which could reach the root with no step";
            default -> isJnaStarting() ? null : "it starts a child process";
        };
    }

    /** JNA runs {@code ldconfig -p} to find libraries. */
    private static boolean isJnaStarting() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals("com.sun.jna.NativeLibrary")));
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement)
                        .filter(frame -> frame.getModuleName() == null
                                && !OURS.matcher(frame.getClassName()).lookingAt())
                        .findFirst())
                .map(frame -> ", at " + frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName()
                        + ":" + frame.getLineNumber() + ")")
                .orElse("");
    }
}
