package dev.lockstep.harness.internal.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What some static fields held at one moment, with all that could be reached from them. */
final class Snapshot {
    private static final int MOST_OBJECTS = 100_000;

    private final List<Field> fields;
    private final List<@Nullable Object> values;
    private final List<Held> reached = new ArrayList<>();

    private record Held(Object object, List<@Nullable Object> parts) {}

    private Snapshot(List<Field> fields, List<@Nullable Object> values) {
        this.fields = fields;
        this.values = values;
    }

    static Snapshot of(List<Field> fields) throws ReflectiveOperationException {
        var snapshot = new Snapshot(fields, Parts.read(fields, null));
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<List<@Nullable Object>> waiting = new ArrayDeque<>(List.of(snapshot.values));
        while (!waiting.isEmpty()) {
            for (Object object : waiting.remove()) {
                List<@Nullable Object> parts = object != null && seen.add(object) ? Parts.of(object) : null;
                if (object != null && parts != null) {
                    snapshot.reached.add(new Held(object, parts));
                    waiting.add(parts);
                }
            }
            if (snapshot.reached.size() > MOST_OBJECTS) {
                throw new IllegalStateException("Too much static state to compare after each schedule");
            }
        }
        return snapshot;
    }

    /** For a class with no initializer, whose fields begin as null or zero. */
    static Snapshot ofDefaults(List<Field> fields) {
        List<@Nullable Object> values = new ArrayList<>();
        fields.forEach(field -> values.add(Array.get(Array.newInstance(field.getType(), 1), 0)));
        return new Snapshot(fields, values);
    }

    boolean stillHolds() throws ReflectiveOperationException {
        for (Held held : reached) {
            if (!same(held.parts(), Parts.of(held.object()))) {
                return false;
            }
        }
        return same(values, Parts.read(fields, null));
    }

    private static boolean same(List<@Nullable Object> before, @Nullable List<@Nullable Object> now) {
        if (now == null || now.size() != before.size()) {
            return false;
        }
        for (int i = 0; i < before.size(); i++) {
            if (!Parts.same(before.get(i), now.get(i))) {
                return false;
            }
        }
        return true;
    }
}
