package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import java.io.File;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Takes an object apart, one level deep, so that it can be compared with itself later. */
final class Parts {
    /** The JDK's packages whose objects hold a program's data. Those of the others only fill caches of their own. */
    private static final Set<String> WITH_DATA = Set.of(
            "java.io",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks",
            "jdk.internal.random",
            "jdk.random");

    private static final List<Class<?>> WITHOUT_DATA =
            List.of(File.class, Locale.class, PrintStream.class, TimeZone.class);

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> each = type; each != null; each = each.getSuperclass()) {
                if (holdsData(each)) {
                    Arrays.stream(each.getDeclaredFields())
                            .filter(field -> !Modifier.isStatic(field.getModifiers()))
                            .forEach(field -> fields.add(Agent.opened(field)));
                }
            }
            return WITHOUT_DATA.stream().anyMatch(plain -> plain.isAssignableFrom(type) && isJdks(type))
                    ? List.of()
                    : fields;
        }
    };

    /** A copy of an array of primitives. */
    private static final class Primitives {
        final Object copy;

        @SuppressWarnings("SuspiciousSystemArraycopy")
        Primitives(Object array) {
            int length = Array.getLength(array);
            copy = Array.newInstance(array.getClass().getComponentType(), length);
            System.arraycopy(array, 0, copy, 0, length);
        }
    }

    private Parts() {}

    private static boolean isJdks(Class<?> type) {
        return type.getModule().isNamed();
    }

    private static boolean holdsData(Class<?> type) {
        return isJdks(type) ? WITH_DATA.contains(type.getPackageName()) : Origin.of(type) == Origin.PROGRAM;
    }

    /** Returns null if the object cannot change, or is not looked into. */
    static @Nullable List<@Nullable Object> of(Object object) throws ReflectiveOperationException {
        if (isValue(object)) {
            return null;
        } else if (object instanceof Object[] array) {
            return Arrays.asList(array.clone());
        } else if (object.getClass().isArray()) {
            return Arrays.asList(new Object[] {new Primitives(object)});
        }
        List<@Nullable Object> parts = new ArrayList<>();
        List<Field> fields = FIELDS.get(object.getClass());
        // The fields of a container also change when it is only read, or is put back as it was.
        boolean byContents = isJdks(object.getClass()) || fields.isEmpty();
        if (byContents && object instanceof Map<?, ?> map) {
            map.forEach((key, value) -> Collections.addAll(parts, key, value));
        } else if (byContents && object instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (byContents && (object instanceof Number || object instanceof CharSequence)) {
            parts.add(object.toString());
        } else if (!addHidden(object, parts) && fields.isEmpty()) {
            return null;
        } else {
            parts.addAll(read(fields, object));
        }
        return parts;
    }

    /** Adds what an object holds outside its fields. */
    private static boolean addHidden(Object object, List<@Nullable Object> parts) throws ReflectiveOperationException {
        if (object instanceof ThreadLocal<?> local) {
            boolean present = isPresent(local);
            parts.add(present);
            parts.add(present ? local.get() : null);
        } else if (object instanceof Reference<?> reference) {
            parts.add(reference.get());
        } else if (object instanceof ByteBuffer buffer && buffer.isDirect()) {
            parts.add(buffer.duplicate().clear().hashCode());
        }
        return !parts.isEmpty();
    }

    /** To ask for a value that is absent would make one. */
    private static boolean isPresent(ThreadLocal<?> local) throws ReflectiveOperationException {
        Object map = Agent.opened(ThreadLocal.class.getDeclaredMethod("getMap", Thread.class))
                .invoke(local, Thread.currentThread());
        return map != null
                && Agent.opened(map.getClass().getDeclaredMethod("getEntry", ThreadLocal.class))
                                .invoke(map, local)
                        != null;
    }

    static List<@Nullable Object> read(List<Field> fields, @Nullable Object owner) throws IllegalAccessException {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (Field field : fields) {
            values.add(field.get(owner));
        }
        return values;
    }

    private static boolean isValue(Object object) {
        return object instanceof String
                || object instanceof Boolean
                || object instanceof Character
                || (object instanceof Number
                        && object.getClass().getPackageName().equals("java.lang"));
    }

    @SuppressWarnings("ReferenceEquality") // Another object is a change, whatever its equals says.
    static boolean same(@Nullable Object before, @Nullable Object now) {
        if (before instanceof Primitives old && now instanceof Primitives fresh) {
            return Objects.deepEquals(old.copy, fresh.copy);
        }
        return before == now || (before != null && isValue(before) && before.equals(now));
    }
}
