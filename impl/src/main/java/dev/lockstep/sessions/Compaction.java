package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The {@code session_compaction} event at one place in a log. Where its meaning is in doubt, it hides nothing. */
record Compaction(List<Event> log, int place) {
    static final String TYPE = "session_compaction";
    private static final String SUMMARISED = "compactableEvents";
    private static final String THROUGH_ID = "compactedThroughEventId";
    private static final String THROUGH_SEQUENCE = "compactedThroughSequence";

    /** Puts the last compaction's summary in the place of the events that it stands for. */
    static List<Event> apply(List<Event> log) throws BadCompactionException {
        int last = log.size() - 1;
        while (last >= 0 && !log.get(last).type().equals(TYPE)) {
            last--;
        }
        if (last < 0) {
            return log;
        }
        Predicate<Event> replaced = new Compaction(log, last).replaced();
        List<Event> history = new ArrayList<>();
        int first = -1;
        for (Event event : log.subList(0, last)) {
            if (!replaced.test(event)) {
                history.add(event);
            } else if (first < 0) {
                first = history.size();
            }
        }
        history.add(Math.max(first, 0), log.get(last));
        history.addAll(log.subList(last + 1, log.size()));
        return history;
    }

    /** Matches by id. Zero's fork renumbers the events and not this payload, whose sequences then mean other events. */
    private Predicate<Event> replaced() throws BadCompactionException {
        if (Keys.text(payload(), "summary").isBlank()) {
            throw new BadCompactionException(log.get(place), "has no summary");
        }
        List<Event> references = references();
        Set<String> ids =
                references.stream().map(Event::id).filter(id -> !id.isEmpty()).collect(Collectors.toSet());
        if (!ids.isEmpty()) {
            return idsHaveSlipped(references) ? event -> false : event -> ids.contains(event.id());
        }
        if (sequencesHaveSlipped()) {
            return event -> false;
        }
        long through = Keys.number(payload(), THROUGH_SEQUENCE);
        Set<Long> sequences = references.stream().map(Event::sequence).collect(Collectors.toSet());
        return event -> through > 0 ? event.sequence() <= through : sequences.contains(event.sequence());
    }

    /** A reference has the fields of an event, less the payload. */
    private List<Event> references() throws BadCompactionException {
        Object listed = Keys.get(payload(), SUMMARISED);
        List<Event> references = new ArrayList<>();
        for (Object reference : listed instanceof List<?> list ? list : listed == null ? List.of() : List.of("")) {
            Map<String, Object> fields = Json.asObject(reference);
            Event named = new Event(fields == null ? Map.of() : fields);
            if (named.id().isEmpty() && named.sequence() < 1) {
                throw new BadCompactionException(log.get(place), "has a bad compactableEvents list");
            }
            references.add(named);
        }
        return references;
    }

    /**
     * In forking one of Zero's forks, version 0.1.0 made ids from the stale sequences. The sign is a reference to a
     * usage record that names another kind of event.
     */
    private boolean idsHaveSlipped(List<Event> references) {
        Set<String> usage =
                references.stream().filter(Event::isUsage).map(Event::id).collect(Collectors.toSet());
        return earlier().stream().anyMatch(event -> !event.isUsage() && usage.contains(event.id()));
    }

    /** Returns whether a fork has dropped events since, and left the payload as it was. */
    private boolean sequencesHaveSlipped() {
        String lastSummarised = Keys.text(payload(), THROUGH_ID);
        return earlier().stream().noneMatch(event -> event.id().equals(lastSummarised))
                && log.subList(place, log.size()).stream()
                        .filter(event -> event.type().equals("session_fork"))
                        .map(Event::payload)
                        .anyMatch(
                                fork -> Keys.number(fork, "copiedEventCount") != Keys.number(fork, "parentEventCount"));
    }

    /**
     * Returns the event for a fork, in which it stands for the copies of what it stands for here, to Zero as to us.
     *
     * @param copies the fork's events so far, by the events that they were copied from
     */
    Event forFork(IdentityHashMap<Event, Event> copies) {
        List<Event> summarised;
        try {
            summarised = earlier().stream()
                    .filter(replaced())
                    .filter(copies::containsKey)
                    .toList();
        } catch (BadCompactionException staysBad) {
            // So the fork warns as its parent does.
            return log.get(place);
        }
        Event last = new Event(Map.of());
        List<Object> references = new ArrayList<>();
        for (Event original : summarised) {
            last = copies.getOrDefault(original, last);
            references.add(reference(original, last));
        }
        Map<String, Object> payload = new LinkedHashMap<>(payload());
        Keys.put(payload, SUMMARISED, references);
        Keys.put(payload, THROUGH_ID, last.id());
        Keys.put(payload, THROUGH_SEQUENCE, last.sequence());
        if (Keys.get(payload, "preservedEvents") instanceof List<?> preserved) {
            Keys.put(payload, "preservedEvents", referencesToCopies(preserved, copies));
        }
        Map<String, Object> fields = new LinkedHashMap<>(log.get(place).fields());
        Keys.put(fields, "payload", payload);
        return new Event(fields);
    }

    private static List<Object> referencesToCopies(List<?> references, IdentityHashMap<Event, Event> copies) {
        Map<String, Object> byId = new HashMap<>();
        copies.forEach((original, copy) -> byId.put(original.id(), reference(original, copy)));
        List<Object> renumbered = new ArrayList<>();
        for (Object reference : references) {
            Map<String, Object> fields = Json.asObject(reference);
            Object moved = fields == null ? null : byId.get(Keys.text(fields, "id"));
            if (moved != null) {
                renumbered.add(moved);
            }
        }
        return renumbered;
    }

    private static Map<String, Object> reference(Event original, Event copy) {
        String createdAt = Keys.text(original.fields(), "createdAt");
        return Json.object("id", copy.id(), "sequence", copy.sequence(), "type", copy.type(), "createdAt", createdAt);
    }

    private List<Event> earlier() {
        return log.subList(0, place);
    }

    private Map<String, Object> payload() {
        return log.get(place).payload();
    }
}
