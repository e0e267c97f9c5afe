package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.LongPredicate;

/** Puts the last compaction's summary in the place of the events that it stands for. */
final class Compaction {
    private Compaction() {}

    static List<Event> apply(List<Event> log) throws BadCompactionException {
        int last = log.size() - 1;
        while (last >= 0 && !log.get(last).type().equals("session_compaction")) {
            last--;
        }
        if (last < 0) {
            return log;
        }
        Event compaction = log.get(last);
        LongPredicate replaced = replacedBy(compaction);
        List<Event> history = new ArrayList<>();
        int place = -1;
        for (Event event : log.subList(0, last)) {
            if (!replaced.test(event.sequence())) {
                history.add(event);
            } else if (place < 0) {
                place = history.size();
            }
        }
        history.add(Math.max(place, 0), compaction);
        history.addAll(log.subList(last + 1, log.size()));
        return history;
    }

    /** Matches by sequence: in a fork made by Zero the payload still holds the parent's event ids. */
    private static LongPredicate replacedBy(Event compaction) throws BadCompactionException {
        Map<String, Object> payload = compaction.payload();
        if (Keys.text(payload, "summary").isBlank()) {
            throw new BadCompactionException(compaction, "has no summary");
        }
        Object listed = Keys.get(payload, "compactableEvents");
        if (listed == null || listed.equals(List.of())) {
            long through = Keys.number(payload, "compactedThroughSequence");
            return sequence -> sequence <= through;
        }
        Set<Long> sequences = new HashSet<>();
        for (Object reference : listed instanceof List<?> list ? list : List.of("")) {
            Map<String, Object> fields = Json.asObject(reference);
            if (fields == null || Keys.number(fields, "sequence") < 1) {
                throw new BadCompactionException(compaction, "has a bad compactableEvents list");
            }
            sequences.add(Keys.number(fields, "sequence"));
        }
        return sequences::contains;
    }

    /**
     * Renumbers a compaction's references for a fork. A fork drops usage events, so the parent's sequences would
     * point past the events that were summarised, and hide ones that were not.
     */
    static Event renumbered(Event event, NavigableMap<Long, Event> copies) {
        if (!event.type().equals("session_compaction") || event.payload().isEmpty()) {
            return event;
        }
        Map<String, Object> payload = new LinkedHashMap<>(event.payload());
        long through = Keys.number(payload, "compactedThroughSequence");
        if (through > 0) {
            Map.Entry<Long, Event> last = copies.floorEntry(through);
            Keys.put(
                    payload,
                    "compactedThroughSequence",
                    last == null ? 0 : last.getValue().sequence());
            Keys.put(
                    payload,
                    "compactedThroughEventId",
                    last == null ? "" : last.getValue().id());
        }
        for (String key : List.of("compactableEvents", "preservedEvents")) {
            if (Keys.get(payload, key) instanceof List<?> references) {
                Keys.put(payload, key, renumbered(references, copies));
            }
        }
        Map<String, Object> fields = new LinkedHashMap<>(event.fields());
        Keys.put(fields, "payload", payload);
        return new Event(fields);
    }

    private static List<Object> renumbered(List<?> references, Map<Long, Event> copies) {
        List<Object> renumbered = new ArrayList<>();
        for (Object reference : references) {
            Map<String, Object> fields = Json.asObject(reference);
            if (fields == null || Keys.number(fields, "sequence") < 1) {
                // A bad reference stays bad, so the fork warns as its parent does.
                renumbered.add(reference);
                continue;
            }
            Event copy = copies.get(Keys.number(fields, "sequence"));
            if (copy != null) {
                Map<String, Object> changed = new LinkedHashMap<>(fields);
                Keys.put(changed, "id", copy.id());
                Keys.put(changed, "sequence", copy.sequence());
                renumbered.add(changed);
            }
        }
        return renumbered;
    }
}
