package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.acp.Agent;
import dev.lockstep.sessions.internal.acp.Connection;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(description = "Serve the Agent Client Protocol, version 1, on stdin and stdout. No language model answers.")
final class AcpCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    AcpCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        try (SessionStore store = sessions.openStore()) {
            Connection connection = new Connection(sessions.surroundings().in(), this::send);
            connection.serve(new Agent(store, connection, sessions.terminal()::warn, SessionsCommand.version()));
        }
        return 0;
    }

    private void send(Map<String, Object> message) throws IOException {
        sessions.terminal().jsonLine(message);
        // checkError flushes first.
        if (sessions.terminal().out().checkError()) {
            throw new IOException("the client stopped reading");
        }
    }
}
