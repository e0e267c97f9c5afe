package dev.lockstep.harness.internal.agent;

import dev.lockstep.harness.internal.driver.Outside.Access;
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
    private static final Pattern OURS =
            Pattern.compile("dev\\.lockstep\\.harness\\.internal\\.(agent|nio|stepper|worker)\\.");

    private final ThreadLocal<Boolean> excused = ThreadLocal.withInitial(() -> false);
    private final List<String> missingHooks = new ArrayList<>(List.of(Agent.FILE, Agent.PATH, Agent.PROCESS));
    private volatile @Nullable Watch watch;

    /** Work on the real file system. */
    public interface Work<T> {
        T run() throws IOException;
    }

    private record Watch(Path root, Consumer<String> gaps, PlainUses outside) {}

    private Escapes() {}

    /** Takes the calls of the hooks, after trying them out. */
    public static Escapes listen() {
        var escapes = new Escapes();
        Set<String> heard = ConcurrentHashMap.newKeySet();
        Agent.listen((hook, subject) -> heard.add(hook));
        new File("/").exists();
        // This also loads the classes, which must not happen in a hook: loading a class passes the hooks.
        describe(Agent.CHANGED, "/", new Watch(Path.of("/dev/null"), gap -> {}, new PlainUses(use -> {})));
        Files.exists(Path.of("/"));
        try {
            new ProcessBuilder().start();
        } catch (IOException | IndexOutOfBoundsException thereIsNoCommand) {
            escapes.missingHooks.removeAll(heard);
        }
        Agent.listen(escapes::passed);
        return escapes;
    }

    /** Reports each escape, and each use of a file outside the root. It may do so on any thread, and under any lock. */
    public void watch(Path root, Consumer<String> gaps, Consumer<PlainUses.Use> uses) {
        watch = new Watch(root, gaps, new PlainUses(uses));
        if (!missingHooks.isEmpty()) {
            gaps.accept("its JVM cannot be watched for I/O that takes no step: "
                    + System.getProperty(WHY_NO_HOOKS, "there is no hook in " + String.join(", ", missingHooks)));
        }
    }

    /** Says that a step has given a file a new name, which may have brought it into the root. */
    public void named() throws IOException {
        Watch current = watch;
        if (current != null && excusing(() -> current.outside().holdsAFileIn(current.root()))) {
            current.gaps().accept("it brings a file into the root that it holds open with no step" + caller());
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
            String what = describe(hook, subject, current);
            if (what != null) {
                current.gaps().accept(what + caller());
            }
        } finally {
            excused.set(false);
        }
    }

    /** Names no file, since a random name would make a new gap in each schedule. */
    private static @Nullable String describe(String hook, Object subject, Watch watch) {
        if (hook.equals(Agent.RELATIVE)) {
            return "it uses a SecureDirectoryStream, which could reach the root with no step";
        }
        if (hook.equals(Agent.PROCESS)) {
            return isJnaStarting() ? null : "it starts a child process";
        }
        Routes.Route route = Routes.follow(watch.root(), Routes.pathOf(subject), !hook.equals(Agent.NAME_CHANGED));
        boolean looks = hook.equals(Agent.FILE) || hook.equals(Agent.PATH);
        if (!route.leadsIntoRoot()) {
            Access access = hook.equals(Agent.LISTED) ? Access.LIST : Access.CHANGE;
            watch.outside().took(route, looks || isJnaStarting() ? Access.LOOK : access);
            return null;
        }
        // Each change or listing begins with a look, which has been reported.
        if (!looks) {
            return null;
        }
        return hook.equals(Agent.FILE)
                ? "it reaches the root through java.io, with no step"
                : "it reaches the root by a plain path, with no step";
    }

    /** JNA unpacks its library into a directory that all JVMs share, and runs {@code ldconfig -p} to find others. */
    private static boolean isJnaStarting() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .anyMatch(
                                name -> name.equals("com.sun.jna.NativeLibrary") || name.equals("com.sun.jna.Native")));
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
