package dev.lockstep.sessions.internal.acp;

import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Timestamps;
import java.io.File;
import java.util.List;
import java.util.Map;

/** The answer to {@code session/list}. It is one page, since each further page would read the whole store again. */
final class SessionList {
    private SessionList() {}

    static Map<String, Object> answer(List<Session> sessions, Params params) throws RpcException {
        if (params.has("cursor")) {
            throw RpcException.invalidParams("the list has one page, so no cursor is valid");
        }
        // File, unlike Path, takes any text that a session may hold.
        File wanted = params.has("cwd") ? new File(params.workingDirectory()) : null;
        return Map.of(
                "sessions",
                sessions.stream()
                        .filter(Session::isResumable)
                        .filter(session -> wanted == null || wanted.equals(new File(directoryOf(session))))
                        .map(SessionList::describe)
                        .toList());
    }

    private static Map<String, Object> describe(Session session) {
        Map<String, Object> info = Json.object("sessionId", session.id(), "cwd", directoryOf(session));
        if (!session.title().isBlank()) {
            info.put("title", session.title());
        }
        session.updatedAt().ifPresent(time -> info.put("updatedAt", Timestamps.format(time)));
        return info;
    }

    /** The protocol demands an absolute one, so the server's own stands in for what a session lacks. */
    private static String directoryOf(Session session) {
        return new File(session.text("cwd")).getAbsolutePath();
    }
}
