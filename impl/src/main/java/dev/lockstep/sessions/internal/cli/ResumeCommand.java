package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.Continuation;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.conversation.Conversation;
import dev.lockstep.sessions.internal.conversation.Lines;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show a session, hold it open, and record each line typed. No language model answers.",
        footer = "%n" + ResumeCommand.HELP)
final class ResumeCommand implements Callable<Integer> {
    static final String HELP = "/new starts another session. /exit or the end of the input leaves.";
    private static final int MENU_LENGTH = 20;

    private final SessionsCommand sessions;
    private final Terminal terminal;
    private final Lines input;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The session. Without it, choose from a list.")
    private @Nullable String id;

    ResumeCommand(SessionsCommand sessions) {
        this.sessions = sessions;
        terminal = sessions.terminal();
        input = new Lines(sessions.surroundings().in());
    }

    @Override
    public Integer call() throws IOException {
        try (SessionStore store = sessions.openStore()) {
            Session picked = id == null ? choose(store) : Conversation.pick(store, id);
            Continuation opened = store.continueSession(picked.id());
            new Transcript(terminal).show(opened);
            converse(store, Conversation.in(store, opened));
        }
        return 0;
    }

    private Session choose(SessionStore store) throws IOException {
        List<Session> resumable =
                store.list(terminal::warn).stream().filter(Session::isResumable).toList();
        if (resumable.isEmpty()) {
            throw new IOException("there is no session to resume; start one with sessions exec MESSAGE");
        }
        List<Session> menu = resumable.subList(0, Math.min(MENU_LENGTH, resumable.size()));
        for (int i = 0; i < menu.size(); i++) {
            terminal.remark((i < 9 ? " " : "") + (i + 1) + "  " + ListCommand.row(menu.get(i)));
        }
        if (menu.size() < resumable.size()) {
            terminal.remark("and " + (resumable.size() - menu.size()) + " older (see sessions list)");
        }
        String answer = ask("Number or id [1]: ");
        if (answer == null) {
            throw new IllegalArgumentException("no session was chosen");
        }
        String choice = answer.isBlank() ? "1" : answer.strip();
        int number = choice.matches("[0-9]{1,2}") ? Integer.parseInt(choice) : 0;
        if (number >= 1 && number <= menu.size()) {
            return menu.get(number - 1);
        }
        return Conversation.pick(store, choice);
    }

    private void converse(SessionStore store, Conversation first) throws IOException {
        if (terminal.interactive()) {
            terminal.remark("Each line is recorded. " + HELP);
        }
        Conversation current = first;
        for (String line = ask("> "); line != null; line = ask("> ")) {
            switch (line.strip()) {
                case "" -> {}
                case "/exit", "/quit" -> {
                    return;
                }
                case "/help" -> terminal.remark(HELP);
                case "/new" -> current = startAnother(store, current);
                default -> current.record(line);
            }
        }
    }

    private Conversation startAnother(SessionStore store, Conversation current) throws IOException {
        Conversation next = Conversation.start(
                store, sessions.surroundings().workingDirectory().toString());
        store.release(current.id());
        terminal.line(next.id());
        return next;
    }

    private @Nullable String ask(String prompt) throws IOException {
        terminal.out().flush();
        boolean prompted = terminal.interactive() && !input.isWaiting();
        if (prompted) {
            terminal.err().print(prompt);
            terminal.err().flush();
        }
        String line = input.next();
        if (prompted && line == null) {
            // Ctrl-D echoes no new line for the shell's prompt.
            terminal.remark("");
        }
        return line;
    }
}
