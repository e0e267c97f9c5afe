package dev.lockstep.sessions.frontends;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Requests for the ACP server, and what it wrote back. */
record AcpRun(CommandRun run) {

    static String request(int id, String method, Object... params) {
        try {
            return Json.line(Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", Json.object(params)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String load(int id, String session) {
        return request(id, "session/load", "sessionId", session, "cwd", "/", "mcpServers", List.of());
    }

    static String resume(int id, String session) {
        return request(id, "session/resume", "sessionId", session, "cwd", "/");
    }

    static String prompt(int id, String session, String text) {
        return request(
                id, "session/prompt", "sessionId", session, "prompt", List.of(Map.of("type", "text", "text", text)));
    }

    /** Returns "ID ok" or "ID CODE" for each answer. */
    List<String> outcomes() {
        return messages().stream()
                .filter(message -> message.containsKey("id"))
                .map(answer ->
                        answer.get("id") + " " + (answer.containsKey("result") ? "ok" : at(answer, "error", "code")))
                .toList();
    }

    /** Returns "KIND TEXT" for each notification. */
    List<String> updates() {
        return messages().stream()
                .filter(message -> "session/update".equals(message.get("method")))
                .map(message -> at(message, "params", "update"))
                .map(update -> at(update, "sessionUpdate") + " " + at(update, "content", "text"))
                .toList();
    }

    List<Map<String, Object>> messages() {
        return run.out().lines().map(AcpRun::parse).toList();
    }

    static Map<String, Object> parse(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        try {
            return Json.asObject(Json.parse(bytes, 0, bytes.length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Object at(Object value, String... keys) {
        Object found = value;
        for (String key : keys) {
            found = Json.asObject(found).get(key);
        }
        return found;
    }
}
