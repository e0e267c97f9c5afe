package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the loaded classes, and the system properties, are still as their initializers left them. Whatever it
 * cannot read counts as changed, which costs only time.
 */
final class StaticState implements ClassFileTransformer {
    /** The JDK and JNA set these as they go, and are not loaded again. */
    private static final Pattern SET_BY_SHARED_CODE = Pattern.compile("(jna|jnidispatch|sun|jdk)\\..*|user\\.timezone");

    private final Map<Object, Object> properties = programsProperties();
    private final Map<Name, Set<String>> awaitingInitializer = new ConcurrentHashMap<>();
    private final Map<Name, Set<String>> withoutInitializer = new ConcurrentHashMap<>();
    private final Map<Class<?>, Snapshot> snapshots = new ConcurrentHashMap<>();
    private volatile boolean unreadable;
    private volatile boolean hasNativeCode;

    private record Name(@Nullable ClassLoader loader, String text) {}

    private StaticState() {}

    static StaticState watch() {
        var state = new StaticState();
        // This loads the classes that a transformation needs first, which would otherwise be transformed themselves.
        Origin.of(StaticState.class);
        Agent.watchClasses(state, state::initialized);
        return state;
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loader == null || name == null || redefined != null) {
            return null;
        }
        try {
            Origin origin = Origin.of(loader, name, domain);
            if (origin == Origin.SHARED) {
                return null;
            }
            StaticFields fields = StaticFields.of(classFile, origin);
            if (fields.hasNativeMethod) {
                hasNativeCode = true;
            }
            if (fields.watched.isEmpty()) {
                return null;
            }
            // To add an initializer would change the default serialVersionUID.
            (fields.hasInitializer ? awaitingInitializer : withoutInitializer)
                    .put(new Name(loader, name.replace('/', '.')), fields.watched);
            return fields.hasInitializer ? fields.reportingItsInitialization() : null;
        } catch (RuntimeException | LinkageError e) {
            unreadable = true;
            return null;
        }
    }

    private void initialized(Class<?> type) {
        Set<String> names = awaitingInitializer.remove(new Name(type.getClassLoader(), type.getName()));
        try {
            if (names != null) {
                snapshots.put(type, Snapshot.of(fields(type, names)));
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            unreadable = true;
        }
    }

    private static List<Field> fields(Class<?> type, Set<String> names) throws NoSuchFieldException {
        List<Field> fields = new ArrayList<>();
        for (String name : names) {
            fields.add(Agent.opened(type.getDeclaredField(name)));
        }
        return fields;
    }

    boolean hasChanged() {
        try {
            for (Name name : List.copyOf(withoutInitializer.keySet())) {
                Class<?> type = Class.forName(name.text(), false, name.loader());
                snapshots.put(type, Snapshot.ofDefaults(fields(type, withoutInitializer.getOrDefault(name, Set.of()))));
                withoutInitializer.remove(name);
            }
            for (Snapshot snapshot : snapshots.values()) {
                if (!snapshot.stillHolds()) {
                    return true;
                }
            }
            return unreadable || !programsProperties().equals(properties);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return true;
        }
    }

    /** A native library can belong to one class loader only. */
    boolean hasNativeCode() {
        return hasNativeCode;
    }

    void forget(ClassLoader loader) {
        awaitingInitializer.keySet().removeIf(name -> loader.equals(name.loader()));
        withoutInitializer.keySet().removeIf(name -> loader.equals(name.loader()));
        snapshots.keySet().removeIf(type -> loader.equals(type.getClassLoader()));
    }

    /** Forgets every class, and puts the system properties back. */
    void startAgain() {
        awaitingInitializer.clear();
        withoutInitializer.clear();
        snapshots.clear();
        unreadable = false;
        programsProperties().keySet().forEach(System.getProperties()::remove);
        System.getProperties().putAll(properties);
    }

    private static Map<Object, Object> programsProperties() {
        Map<Object, Object> all = new HashMap<>(System.getProperties());
        all.keySet().removeIf(key -> SET_BY_SHARED_CODE.matcher(key.toString()).matches());
        return all;
    }
}
