package dev.lockstep.harness.internal.agent;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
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

    /** The jar has each rewritten class under this prefix and its name. */
    static final String REWRITTEN = "rewritten/";

    private static volatile @Nullable BiConsumer<String, Object> listener;

    private Agent() {}

    public static void premain(String jar, Instrumentation instrumentation) {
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

    public static void passed(String hook, Object subject) {
        BiConsumer<String, Object> current = listener;
        if (current != null) {
            current.accept(hook, subject);
        }
    }
}
