package dev.lockstep.sessions.internal.acp;

import dev.lockstep.sessions.internal.disk.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A request's parameters. Those that the server has no use for are not looked at. */
record Params(Map<String, Object> fields) {

    static Params of(@Nullable Object value) {
        Map<String, Object> fields = Json.asObject(value);
        return new Params(fields == null ? Map.of() : fields);
    }

    /** A null counts as absent. */
    boolean has(String key) {
        return fields.get(key) != null;
    }

    String text(String key) throws RpcException {
        if (fields.get(key) instanceof String text) {
            return text;
        }
        throw RpcException.invalidParams(key + " must be a string");
    }

    void requireProtocolVersion() throws RpcException {
        if (!(fields.get("protocolVersion") instanceof Number)) {
            throw RpcException.invalidParams("protocolVersion must be a number");
        }
    }

    String workingDirectory() throws RpcException {
        String directory = text("cwd");
        if (!Path.of(directory).isAbsolute()) {
            throw RpcException.invalidParams("cwd must be an absolute path");
        }
        return directory;
    }

    /** Joins the two kinds of block that every agent must take. Any other is refused, not dropped. */
    String prompt() throws RpcException {
        if (!(fields.get("prompt") instanceof List<?> blocks)) {
            throw RpcException.invalidParams("prompt must be a list of content blocks");
        }
        StringJoiner text = new StringJoiner("\n");
        for (Object value : blocks) {
            Params block = of(value);
            String type = block.text("type");
            switch (type) {
                case "text" -> text.add(block.text("text"));
                case "resource_link" -> text.add(block.text("uri"));
                default ->
                    throw RpcException.invalidParams("a prompt takes text and resource_link blocks, not " + type);
            }
        }
        return text.toString();
    }
}
