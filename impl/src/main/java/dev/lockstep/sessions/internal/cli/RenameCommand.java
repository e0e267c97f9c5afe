package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.SessionStore;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Change a session's title.")
final class RenameCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Parameters(index = "0", paramLabel = "ID", description = "The session.")
    private String id = "";

    @Parameters(
            index = "1",
            paramLabel = "TITLE",
            description = "The new title. Put -- first if it starts with a dash.")
    private String title = "";

    RenameCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        try (SessionStore store = sessions.openStore()) {
            sessions.terminal().line(ListCommand.row(store.rename(id, Surroundings.decoded(title))));
        }
        return 0;
    }
}
