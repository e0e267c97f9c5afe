package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.Continuation;
import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.conversation.Conversation;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Record one message, and print the session's id and history. No language model answers.")
final class ExecCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Option(names = "--resume", paramLabel = "ID", description = "Continue this session.")
    private @Nullable String resumed;

    @Option(names = "--fork", paramLabel = "ID", description = "Continue a copy of this session.")
    private @Nullable String forked;

    @Option(names = "--calling-session-id", paramLabel = "ID", description = "Start a session under this one.")
    private @Nullable String caller;

    @Option(names = "--json", description = "Print the id and the events as JSON.")
    private boolean json;

    @Parameters(paramLabel = "MESSAGE", description = "What to record. Put -- first if it starts with a dash.")
    private String message = "";

    ExecCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        if (Stream.of(resumed, forked, caller).filter(Objects::nonNull).count() > 1) {
            throw new IllegalArgumentException("give only one of --resume, --fork and --calling-session-id");
        }
        if (Surroundings.decoded(message).isBlank()) {
            throw new IllegalArgumentException("the message is empty");
        }
        try (SessionStore store = sessions.openStore()) {
            Continuation opened = open(store);
            Conversation conversation = Conversation.in(store, opened);
            if (json) {
                printJson(opened, conversation.record(message));
            } else {
                Transcript transcript = new Transcript(sessions.terminal());
                transcript.show(opened);
                transcript.show(conversation.record(message));
            }
        }
        return 0;
    }

    private Continuation open(SessionStore store) throws IOException {
        Session picked = resumed == null ? create(store) : Conversation.pick(store, resumed);
        return store.continueSession(picked.id());
    }

    private Session create(SessionStore store) throws IOException {
        if (forked != null) {
            return store.fork(store.get(forked).id(), NewSession.untitled());
        }
        NewSession draft = NewSession.titled(Conversation.titleOf(message))
                .with("cwd", sessions.surroundings().workingDirectory().toString());
        if (caller == null) {
            return store.create(draft);
        }
        Session parent = store.get(caller);
        String root = parent.text("rootSessionId").isBlank() ? parent.id() : parent.text("rootSessionId");
        // Zero's tree shows only sessions of this kind.
        return store.createUnder(parent.id(), draft.with("sessionKind", "child").with("rootSessionId", root));
    }

    private void printJson(Continuation opened, Event recorded) throws IOException {
        opened.warnings().forEach(sessions.terminal()::warn);
        List<?> history = Stream.concat(opened.history().stream(), Stream.of(recorded))
                .map(Event::fields)
                .toList();
        sessions.terminal().json(Json.object("sessionId", opened.session().id(), "history", history));
    }
}
