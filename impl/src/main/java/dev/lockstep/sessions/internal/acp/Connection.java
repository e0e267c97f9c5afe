package dev.lockstep.sessions.internal.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.NoSuchSessionException;
import dev.lockstep.sessions.internal.conversation.Lines;
import dev.lockstep.sessions.internal.conversation.NotResumableException;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON-RPC 2.0. Each request is answered before the next is read, so none is left open at the end of the input. */
public final class Connection {
    private final Lines input;
    private final Output output;

    /** Writes one message on a line, at once. */
    public interface Output {
        void send(Map<String, Object> message) throws IOException;
    }

    public Connection(InputStream in, Output output) {
        input = new Lines(in);
        this.output = output;
    }

    /** Answers requests until the input ends. */
    public void serve(Agent agent) throws IOException {
        while (true) {
            Object id = null;
            try {
                Map<String, Object> message = read();
                if (message == null) {
                    return;
                }
                id = idOf(message);
                if (isRequest(message)) {
                    reply(id, "result", call(agent, message));
                }
            } catch (RpcException e) {
                reply(id, "error", Json.object("code", e.code(), "message", String.valueOf(e.getMessage())));
            }
        }
    }

    void sendNotification(String method, Map<String, Object> params) throws IOException {
        output.send(Json.object("jsonrpc", "2.0", "method", method, "params", params));
    }

    private @Nullable Map<String, Object> read() throws IOException, RpcException {
        String line;
        try {
            line = input.nextFilled();
        } catch (IllegalArgumentException e) {
            throw new RpcException(RpcException.PARSE_ERROR, Causes.describe(e));
        }
        return line == null ? null : parse(line.getBytes(UTF_8));
    }

    private static Map<String, Object> parse(byte[] line) throws RpcException {
        Map<String, Object> message;
        try {
            message = Json.asObject(Json.parse(line, 0, line.length));
        } catch (IOException e) {
            throw new RpcException(RpcException.PARSE_ERROR, "not valid JSON: " + Json.complaint(e));
        }
        if (message == null) {
            throw new RpcException(RpcException.INVALID_REQUEST, "a line must hold one JSON object");
        }
        return message;
    }

    private static @Nullable Object idOf(Map<String, Object> message) throws RpcException {
        Object id = message.get("id");
        if (id != null && !(id instanceof String) && !(id instanceof Number)) {
            throw new RpcException(RpcException.INVALID_REQUEST, "id must be a string, a number or null");
        }
        return id;
    }

    /** The only notification is a cancel, and the prompt that it means has always been answered by then. */
    private static boolean isRequest(Map<String, Object> message) throws RpcException {
        if (!message.containsKey("method") && (message.containsKey("result") || message.containsKey("error"))) {
            // An answer to an answer could go back and forth for ever.
            return false;
        }
        if (!"2.0".equals(message.get("jsonrpc")) || !(message.get("method") instanceof String)) {
            throw new RpcException(RpcException.INVALID_REQUEST, "a request needs \"jsonrpc\":\"2.0\" and a method");
        }
        return message.containsKey("id");
    }

    private static Map<String, Object> call(Agent agent, Map<String, Object> request) throws RpcException {
        try {
            return agent.answer(String.valueOf(request.get("method")), Params.of(request.get("params")));
        } catch (NoSuchSessionException | NotResumableException | IllegalArgumentException e) {
            throw RpcException.invalidParams(Causes.describe(e));
        } catch (IOException e) {
            throw new RpcException(RpcException.INTERNAL_ERROR, Causes.describe(e));
        }
    }

    private void reply(@Nullable Object id, String outcome, Map<String, Object> value) throws IOException {
        Map<String, Object> message = Json.object("jsonrpc", "2.0");
        message.put("id", id);
        message.put(outcome, value);
        output.send(message);
    }
}
