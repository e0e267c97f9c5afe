package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.SessionStore;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List the sessions, newest first.")
final class ListCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Option(names = "--json", description = "Print each session's metadata as JSON.")
    private boolean json;

    ListCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        try (SessionStore store = sessions.openStore()) {
            print(sessions.terminal(), store.list(sessions.terminal()::warn), json);
        }
        return 0;
    }

    static void print(Terminal terminal, List<Session> listed, boolean json) throws IOException {
        if (json) {
            terminal.json(listed.stream().map(Session::fields).toList());
        } else if (listed.isEmpty()) {
            terminal.remark("No sessions.");
        } else {
            listed.forEach(session -> terminal.line(row(session)));
        }
    }

    static String row(Session session) {
        String kind = session.kind().isEmpty() ? "" : "[" + session.kind() + "] ";
        return ReportPrinter.row(session.id(), session.text("updatedAt"), kind + session.title());
    }
}
