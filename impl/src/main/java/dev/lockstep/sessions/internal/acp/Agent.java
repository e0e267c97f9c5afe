package dev.lockstep.sessions.internal.acp;

import dev.lockstep.sessions.Continuation;
import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.conversation.Conversation;
import dev.lockstep.sessions.internal.conversation.Message;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** The protocol's methods. Only a session that this connection has opened, and so holds, can be prompted. */
public final class Agent {
    private static final int PROTOCOL_VERSION = 1;
    private static final String FROM_USER = "user_message_chunk";
    private static final String FROM_AGENT = "agent_message_chunk";

    private final SessionStore store;
    private final Connection client;
    private final Consumer<String> warnings;
    private final String version;
    private final Map<String, Conversation> open = new HashMap<>();

    public Agent(SessionStore store, Connection client, Consumer<String> warnings, String version) {
        this.store = store;
        this.client = client;
        this.warnings = warnings;
        this.version = version;
    }

    Map<String, Object> answer(String method, Params params) throws IOException, RpcException {
        return switch (method) {
            case "initialize" -> initialize(params);
            case "session/new" -> create(params);
            case "session/list" -> SessionList.answer(store.list(warnings), params);
            case "session/load" -> load(params);
            case "session/resume" -> resume(params);
            case "session/prompt" -> prompt(params);
            case "session/cancel" -> Map.of();
            default -> throw new RpcException(RpcException.METHOD_NOT_FOUND, "method not found: " + method);
        };
    }

    private Map<String, Object> initialize(Params params) throws RpcException {
        params.requireProtocolVersion();
        Map<String, Object> result = Json.object("protocolVersion", PROTOCOL_VERSION);
        Map<String, Object> optional = Json.object("list", Map.of(), "resume", Map.of());
        result.put("agentCapabilities", Json.object("loadSession", true, "sessionCapabilities", optional));
        result.put("agentInfo", Json.object("name", "sessions", "version", version));
        result.put("authMethods", List.of());
        return result;
    }

    private Map<String, Object> create(Params params) throws IOException, RpcException {
        Conversation conversation = Conversation.start(store, params.workingDirectory());
        open.put(conversation.id(), conversation);
        return Map.of("sessionId", conversation.id());
    }

    private Map<String, Object> load(Params params) throws IOException, RpcException {
        Session picked = Conversation.pick(store, params.text("sessionId"));
        Continuation opened;
        try {
            opened = hold(picked);
        } catch (FileSystemException e) {
            // The log is read last. Only a failure there leaves a session that is held and known to exist.
            if (!String.valueOf(e.getFile()).endsWith("events.jsonl")) {
                throw e;
            }
            opened = new Continuation(picked, List.of(), List.of("the history is unreadable: " + Causes.describe(e)));
        }
        publish(opened);
        for (Event event : opened.history()) {
            replay(picked.id(), event);
        }
        for (String warning : opened.warnings()) {
            say(picked.id(), FROM_AGENT, "Warning: " + warning);
        }
        return Map.of();
    }

    private Map<String, Object> resume(Params params) throws IOException, RpcException {
        Session picked = Conversation.pick(store, params.text("sessionId"));
        try {
            publish(hold(picked));
        } finally {
            if (!open.containsKey(picked.id())) {
                store.release(picked.id());
            }
        }
        return Map.of();
    }

    private Continuation hold(Session picked) throws IOException {
        return store.continueSession(picked.id());
    }

    private void publish(Continuation opened) {
        opened.warnings().forEach(warnings);
        open.putIfAbsent(opened.session().id(), Conversation.in(store, opened));
    }

    private Map<String, Object> prompt(Params params) throws IOException, RpcException {
        String id = params.text("sessionId");
        Conversation conversation = open.get(id);
        if (conversation == null) {
            throw RpcException.invalidParams("zero session " + id + " is not open here; load or resume it first");
        }
        Event recorded = conversation.record(params.prompt());
        say(id, FROM_AGENT, "Recorded as event " + recorded.sequence() + ". No language model is attached.");
        return Map.of("stopReason", "end_turn");
    }

    private void replay(String id, Event event) throws IOException {
        Message message = Message.in(event).orElse(null);
        if (message != null) {
            switch (message.role()) {
                case "user" -> say(id, FROM_USER, message.text());
                case "assistant" -> say(id, FROM_AGENT, message.text());
                default -> say(id, FROM_AGENT, message.role() + ": " + message.text());
            }
        }
    }

    private void say(String id, String kind, String text) throws IOException {
        // Without an id for each, a client would run two messages from one speaker together.
        String messageId = UUID.randomUUID().toString();
        Map<String, Object> content = Json.object("type", "text", "text", text);
        Map<String, Object> update = Json.object("sessionUpdate", kind, "messageId", messageId, "content", content);
        client.sendNotification("session/update", Json.object("sessionId", id, "update", update));
    }
}
