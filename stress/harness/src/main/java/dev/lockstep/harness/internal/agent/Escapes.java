package dev.lockstep.harness.internal.agent;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Outside.Access;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notices when any thread of an untraced worker reaches the root without a step, or does what only a traced one models. */
public final class Escapes {
    /** That of the stepping file system. */
    public static final String SCHEME = "lockstep";

    static final String WHY_NO_HOOKS = "lockstep.whyNoHooks";

    private final ThreadLocal<Boolean> excused = ThreadLocal.withInitial(() -> false);
    private final List<String> missingHooks = new ArrayList<>(List.of(Agent.FILE, Agent.PATH, Agent.PROCESS));
    private final Thread main = Thread.currentThread();
    private volatile boolean missesTime;
    private volatile @Nullable Watch watch;

    /** Work on the real file system. */
    public interface Work<T> {
        T run() throws IOException;
    }

    /** Hears of one program. It may be called on any thread, and under any lock. */
    public interface Listener {
        /** Nothing can pass unless the program is traced. */
        void unmodelled(String what);

        /** The program is better traced, but can do without. */
        void wouldTrace(String what);

        void usedRealTime(String what);

        void usedOutside(PlainUses.Use use);
    }

    private record Watch(Path root, Listener listener, PlainUses outside) {}

    private Escapes() {}

    /** Takes the calls of the hooks, after trying them out. Shutdown hooks are passed on. */
    public static Escapes listen(Consumer<Thread> shutdownHooks) {
        var escapes = new Escapes();
        Set<String> heard = ConcurrentHashMap.newKeySet();
        Agent.listen((hook, subject) -> heard.add(hook));
        new File("/").exists();
        // This also loads the classes, which must not happen in a hook: loading a class passes the hooks.
        describe(Agent.CHANGED, "/", Path.of("/dev/null"), new PlainUses(use -> {}));
        Agent.transform(escapes.timeCalls());
        Files.exists(Path.of("/"));
        try {
            new ProcessBuilder().start();
        } catch (IOException | IndexOutOfBoundsException thereIsNoCommand) {
            escapes.missingHooks.removeAll(heard);
        }
        Agent.listen((hook, subject) -> {
            if (hook.equals(Agent.SHUTDOWN_HOOK)) {
                shutdownHooks.accept((Thread) subject);
            } else if (!hook.equals(Agent.HALT) && !hook.equals(Agent.RANDOM)) {
                escapes.passed(hook, subject);
            }
        });
        return escapes;
    }

    /** Runs the transformer once, since the classes that it needs cannot be loaded while it works on another. */
    private TimeCalls timeCalls() {
        try (InputStream sample = Object.class.getResourceAsStream("/java/util/Timer.class")) {
            TimeCalls.marked(requireNonNull(sample).readAllBytes());
        } catch (IOException | RuntimeException | LinkageError e) {
            missesTime = true;
        }
        return new TimeCalls(() -> missesTime = true);
    }

    /** Says why a JVM has no hooks, in the words of a gap. */
    public static String cannotWatch(List<String> missing) {
        return "its JVM cannot be watched for I/O that takes no step: "
                + System.getProperty(WHY_NO_HOOKS, "there is no hook in " + String.join(", ", missing));
    }

    /** Reports each escape, and each use of a file outside the root. */
    public void watch(Path root, Listener listener) {
        watch = new Watch(root, listener, new PlainUses(listener::usedOutside));
        if (!missingHooks.isEmpty()) {
            listener.unmodelled(cannotWatch(missingHooks));
        }
    }

    /** Says that the program has returned. */
    public void ended() {
        Watch current = watch;
        if (current != null && missesTime) {
            current.listener().usedRealTime("one of its classes cannot be watched for sleeps");
        }
    }

    /** Says that a step has given a file a new name, which may have brought it into the root. */
    public void named() throws IOException {
        Watch current = watch;
        if (current != null && excusing(() -> current.outside().holdsAFileIn(current.root()))) {
            current.listener()
                    .unmodelled("it brings a file into the root that it holds open with no step" + Callers.here());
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
            report(hook, subject, current);
        } finally {
            excused.set(false);
        }
    }

    private void report(String hook, Object subject, Watch current) {
        Listener listener = current.listener();
        switch (hook) {
            case Agent.TIME -> {
                // Any other thread is the JDK's own, or has been reported.
                if (Thread.currentThread().equals(main)) {
                    listener.usedRealTime("it reads a clock or sleeps");
                }
            }
            case Agent.THREAD -> {
                if (!Callers.isJnaStarting() && !Callers.startsACleaner()) {
                    listener.wouldTrace("it starts a thread");
                }
            }
            case Agent.LIBRARY -> {
                if (!((Class<?>) subject).getModule().isNamed() && !Callers.isJnaStarting()) {
                    listener.wouldTrace("it loads a native library");
                }
            }
            case Agent.OTHER_PATH -> {
                if (((Path) subject).getFileSystem().provider().getScheme().equals(SCHEME)) {
                    listener.wouldTrace("it uses a plain path together with one from its root");
                }
            }
            default -> {
                String what = describe(hook, subject, current.root(), current.outside());
                if (what != null) {
                    listener.unmodelled(what + Callers.here());
                }
            }
        }
    }

    /** Names no file, since a random name would make a new gap in each schedule. */
    private static @Nullable String describe(String hook, Object subject, Path root, PlainUses outside) {
        if (hook.equals(Agent.ARENA)) {
            return "it maps a file into memory";
        }
        if (hook.equals(Agent.PROCESS_ID)) {
            return "it asks whether a process lives";
        }
        if (hook.equals(Agent.RELATIVE)) {
            return "it uses a SecureDirectoryStream, which could reach the root with no step";
        }
        if (hook.equals(Agent.PROCESS)) {
            return Callers.isJnaStarting() ? null : "it starts a child process";
        }
        Routes.Route route = Routes.follow(root, Routes.pathOf(subject), !hook.equals(Agent.NAME_CHANGED));
        boolean looks = hook.equals(Agent.FILE) || hook.equals(Agent.PATH);
        if (!route.leadsIntoRoot()) {
            Access access = hook.equals(Agent.LISTED) ? Access.LIST : Access.CHANGE;
            outside.took(route, looks || Callers.isJnaStarting() ? Access.LOOK : access);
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
}
