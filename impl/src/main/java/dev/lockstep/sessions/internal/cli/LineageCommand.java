package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.SessionStore;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show a session's ancestors, oldest first, and then the session.")
final class LineageCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Parameters(paramLabel = "ID", description = "The session.")
    private String id = "";

    @Option(names = "--json", description = "Print each session's metadata as JSON.")
    private boolean json;

    LineageCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        try (SessionStore store = sessions.openStore()) {
            ListCommand.print(sessions.terminal(), store.lineage(id), json);
        }
        return 0;
    }
}
