package dev.lockstep.harness.internal.agent;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Swaps in the JDK classes that {@link AgentJar} has rewritten, and takes their calls. It is alone on a worker's boot
 * class path, where the JDK can see it, so it may use no other class of ours and has no nested class.
 */
public final class Agent {
    /** A use of {@code java.io}, with the file's name. */
    public static final String FILE = "java.io";

    /** A system call of the default file system, with its path. */
    public static final String PATH = "java.nio.file";

    /** A call of a {@code SecureDirectoryStream}, which takes names relative to itself. */
    public static final String RELATIVE = "secure directory streams";

    /** The start of a child process, with its builder. */
    public static final String PROCESS = "child processes";

    /** A file was opened for writing or given an attribute. This and the next two come with a name or a path. */
    public static final String CHANGED = "changes of files";

    /** A name was made or removed. */
    public static final String NAME_CHANGED = "changes of names";

    /** A directory was listed. */
    public static final String LISTED = "listings";

    /** A clock is about to be read, or a thread to sleep or to wait with a time-out. */
    public static final String TIME = "clocks and sleeps";

    /** A thread is about to start. This and the next come with the thread. */
    public static final String THREAD = "threads";

    public static final String SHUTDOWN_HOOK = "shutdown hooks";

    /** The JVM is about to end, with its exit code. */
    public static final String HALT = "halts";

    /** A path of the default file system has met one of another, which comes with it. */
    public static final String OTHER_PATH = "paths of two file systems";

    /** A channel is asked for a map in an arena, which only the JDK's own can give. */
    public static final String ARENA = "maps in arenas";

    /** A native library is about to be loaded, for the class that comes with it. */
    public static final String LIBRARY = "native libraries";

    /** Someone asks for a process by its id. */
    public static final String PROCESS_ID = "process ids";

    /** A {@code Random} has seeded itself. */
    public static final String RANDOM = "random numbers";

    /** The jar has each rewritten class under this prefix and its name. */
    static final String REWRITTEN = "rewritten/";

    private static volatile @Nullable BiConsumer<String, Object> listener;
    private static volatile @Nullable Consumer<Class<?>> initializations;
    private static volatile @Nullable Instrumentation jvm;

    private Agent() {}

    public static void premain(String jar, Instrumentation instrumentation) {
        jvm = instrumentation;
        try (var entries = new ZipFile(jar)) {
            List<ClassDefinition> classes = new ArrayList<>();
            for (ZipEntry entry : Collections.list(entries.entries())) {
                if (entry.getName().startsWith(REWRITTEN)) {
                    Class<?> type = Class.forName(entry.getName().substring(REWRITTEN.length()), false, null);
                    classes.add(new ClassDefinition(
                            type, entries.getInputStream(entry).readAllBytes()));
                }
            }
            instrumentation.redefineModule(
                    Object.class.getModule(), Set.of(Agent.class.getModule()), Map.of(), Map.of(), Set.of(), Map.of());
            instrumentation.redefineClasses(classes.toArray(new ClassDefinition[0]));
        } catch (IOException
                | ClassNotFoundException
                | UnmodifiableClassException
                | RuntimeException
                | LinkageError e) {
            // To throw would abort the JVM. The worker tries each hook, and reports a gap.
            System.err.println("Lockstep cannot place its hooks: " + e);
        }
    }

    public static void listen(BiConsumer<String, Object> newListener) {
        listener = newListener;
    }

    /** Shows the transformer each class that is loaded from now on, and passes on the calls that it adds. */
    public static void watchClasses(ClassFileTransformer transformer, Consumer<Class<?>> initialized) {
        initializations = initialized;
        transform(transformer);
    }

    public static void transform(ClassFileTransformer transformer) {
        Instrumentation current = jvm;
        if (current != null) {
            current.addTransformer(transformer);
        }
    }

    /** Is called at the end of a watched class's initializer. */
    public static void initialized() {
        Consumer<Class<?>> current = initializations;
        if (current != null) {
            current.accept(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                    .getCallerClass());
        }
    }

    /** Makes a member accessible. Its package is opened to this class alone, so a program gains no access. */
    public static <T extends AccessibleObject & Member> T opened(T member) {
        Instrumentation current = jvm;
        if (!member.trySetAccessible() && current != null) {
            Class<?> owner = member.getDeclaringClass();
            Map<String, Set<Module>> opens = Map.of(owner.getPackageName(), Set.of(Agent.class.getModule()));
            current.redefineModule(owner.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
            member.setAccessible(true);
        }
        return member;
    }

    /** Is called before each use of time that {@link TimeCalls} has found. */
    public static void usesTime() {
        passed(TIME, TIME);
    }

    public static void passed(String hook, Object subject) {
        BiConsumer<String, Object> current = listener;
        if (current != null) {
            current.accept(hook, subject);
        }
    }
}
