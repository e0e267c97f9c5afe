package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Every way to make a session under a parent. Each holds the parent's lease until the new metadata is written, so a
 * prune that gets the lease can see every child there is.
 */
final class Offspring {
    private final Leases leases;
    private final Creation creation;
    private final Writes writes;
    private final Catalogue catalogue;

    Offspring(Leases leases, Creation creation, Writes writes, Catalogue catalogue) {
        this.leases = leases;
        this.creation = creation;
        this.writes = writes;
        this.catalogue = catalogue;
    }

    Session createUnder(SessionDirectory parent, NewSession draft) throws IOException {
        try (Leases.Hold hold = leases.require(parent)) {
            return creation.create(draft.set("parentSessionId", parent.id()));
        }
    }

    Session fork(SessionDirectory parent, NewSession draft) throws IOException {
        try (Leases.Hold hold = leases.require(parent)) {
            Session source = Reads.metadataOfHeld(parent);
            List<Event> log = Reads.wholeLog(parent, source);
            Map<String, Object> origin = origin("forkedFrom", log);
            NewSession fork = inherit(source, "fork", draft, origin)
                    .orElse("title", source.title().isEmpty() ? "" : source.title() + " (fork)");
            return creation.create(fork, (id, now) -> forkedLog(source, log, id, now), Creation.blobsOf(parent));
        }
    }

    private static List<Event> forkedLog(Session source, List<Event> log, String id, String now) {
        List<Event> events = new ArrayList<>();
        var copies = new IdentityHashMap<Event, Event>();
        for (int place = 0; place < log.size(); place++) {
            Event event = log.get(place);
            if (!event.isUsage()) {
                Event adapted =
                        event.type().equals(Compaction.TYPE) ? new Compaction(log, place).forFork(copies) : event;
                Event copy = adapted.placedIn(id, events.size() + 1L, now);
                copies.put(event, copy);
                events.add(copy);
            }
        }
        Map<String, Object> payload = origin("forkedFrom", log);
        payload.putAll(Json.object(
                "copiedEventCount", events.size(), "parentEventCount", log.size(), "parentSessionId", source.id()));
        events.add(Event.of(id, events.size() + 1L, "session_fork", now, payload));
        return events;
    }

    Session child(SessionDirectory parent, NewSession draft, String prompt) throws IOException {
        try (Leases.Hold hold = leases.require(parent)) {
            Session source = Reads.metadataOfHeld(parent);
            Map<String, Object> origin = origin("spawnedFrom", Reads.wholeLog(parent, source));
            origin.put("depth", Keys.number(source.fields(), "depth") + 1);
            NewSession child = inherit(source, "child", draft, origin);
            Creation.FirstEvents link =
                    (id, now) -> List.of(Event.of(id, 1, "session_child", now, linkPayload(child, id, origin, prompt)));
            Session created = creation.create(child, link, List.of());
            writes.append(parent, "session_child", linkPayload(child, created.id(), origin, prompt));
            return created;
        }
    }

    private static Map<String, Object> linkPayload(
            NewSession child, String id, Map<String, Object> origin, String prompt) {
        Map<String, Object> payload = new TreeMap<>(origin);
        payload.put("childSessionId", id);
        payload.put("prompt", prompt);
        for (String key : List.of("agentName", "parentSessionId", "rootSessionId", "tag", "taskId")) {
            payload.put(key, child.text(key));
        }
        return payload;
    }

    Session implementSpec(SessionDirectory parent, String specId, NewSession draft) throws IOException {
        try (Leases.Hold hold = leases.require(parent)) {
            // The source's write lock makes two callers agree on one implementation.
            return writes.locked(parent, hold, source -> {
                for (Session session : catalogue.list(warning -> {})) {
                    if (session.kind().equals("spec-impl")
                            && session.text("specId").equals(specId)
                            && session.text("specSourceSessionId").equals(source.id())) {
                        leases.require(catalogue.directory(session.id())).close();
                        return session;
                    }
                }
                Map<String, Object> spec = Json.object("specId", specId, "specSourceSessionId", source.id());
                return creation.create(inherit(source, "spec-impl", draft, spec)
                        .orElse("specFilePath", source.text("specFilePath"))
                        .orElse("specStatus", source.text("specStatus")));
            });
        }
    }

    private static Map<String, Object> origin(String prefix, List<Event> log) {
        Event last = log.isEmpty() ? new Event(Map.of()) : log.get(log.size() - 1);
        return Json.object(prefix + "EventId", last.id(), prefix + "Sequence", last.sequence());
    }

    private static NewSession inherit(Session parent, String kind, NewSession draft, Map<String, Object> extra) {
        NewSession result = draft.set("sessionKind", kind);
        for (String key : List.of("cwd", "modelId", "provider", "rootSessionId")) {
            result = result.orElse(key, parent.text(key));
        }
        result = result.orElse("rootSessionId", parent.id()).set("parentSessionId", parent.id());
        for (Map.Entry<String, Object> field : extra.entrySet()) {
            result = result.set(field.getKey(), field.getValue());
        }
        return result;
    }
}
