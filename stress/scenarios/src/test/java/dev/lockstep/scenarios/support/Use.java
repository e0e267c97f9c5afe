package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.NoSuchSessionException;
import dev.lockstep.sessions.SessionRefusedException;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * An actor that uses one session, notes what the store promised it, and exits without releasing anything. It returns
 * {@link #DONE} or the refusal.
 *
 * @param label the id of the session that it makes, or the text that it appends
 * @param longAgo whether it acted a year ago and is still running, so that only its lease protects the session
 */
public record Use(Kind kind, String id, String label, boolean longAgo) implements Program<String> {
    public static final String DONE = "done";
    /** Where the actor has done its work, and still holds its leases. */
    public static final StepMatcher IDLE = StepMatcher.pause("idle");

    public enum Kind {
        APPEND,
        RENAME,
        FORK,
        CHILD,
        CREATE_UNDER,
        EXEC_CALLING_SESSION,
        RESUME,
        READ_REHYDRATED,
        CREATE;

        public Use of(String id) {
            return new Use(this, id, "kid", false);
        }
    }

    public Use labelled(String text) {
        return new Use(kind, id, text, longAgo);
    }

    public Use aYearAgo() {
        return new Use(kind, id, label, true);
    }

    @Override
    public String run(Context context) throws IOException {
        Clock clock = Clock.offset(StoreFiles.CLOCK, Duration.ofDays(longAgo ? -365 : 0));
        var store = new SessionStore(Guarantees.store(context.root()), clock, new SteppedLocks(context));
        List<String> held;
        try {
            held = act(context, store);
        } catch (SessionRefusedException | NoSuchSessionException | CommandRefused refusal) {
            context.note(Guarantees.REFUSED + label);
            return refusal.getMessage();
        }
        held.forEach(session -> context.note(Guarantees.HOLDS + session));
        context.pause("idle");
        for (String session : held) {
            // This look conflicts with a removal, so a search also tries that removal while the actor is alive.
            Files.exists(Guarantees.store(context.root()).resolve(session).resolve("metadata.json"));
        }
        return DONE;
    }

    /** Returns the sessions that G1 now protects. */
    private List<String> act(Context context, SessionStore store) throws IOException {
        NewSession draft = NewSession.untitled().withId(label);
        return switch (kind) {
            case APPEND -> {
                store.append(id, "message", Map.of("content", label));
                if (!longAgo) {
                    context.note(Guarantees.APPENDED + id + " " + label);
                }
                yield List.of();
            }
            case RENAME -> List.of(store.rename(id, "Renamed").id());
            case FORK -> List.of(id, store.fork(id, draft).id());
            case CHILD -> List.of(id, store.createChild(id, draft, "Check it.").id());
            case CREATE_UNDER -> List.of(id, store.createUnder(id, draft).id());
            case CREATE -> List.of(store.create(draft.withId(id)).id());
            case RESUME -> continued(context, store.continueSession(id).history());
            case READ_REHYDRATED -> {
                List<Event> history = store.readRehydrated(id);
                // This read answers "no such session" with an empty list.
                if (history.isEmpty()) {
                    context.note(Guarantees.READ_AS_ABSENT + id);
                }
                yield history.isEmpty() ? List.of() : continued(context, history);
            }
            case EXEC_CALLING_SESSION -> exec(context);
        };
    }

    private List<String> continued(Context context, List<Event> history) {
        context.note(Guarantees.CONTINUED + id + " "
                + history.stream().map(event -> event.payload().get("content")).toList());
        return List.of(id);
    }

    /** The command closes its store before it returns, so it holds nothing afterwards. */
    private List<String> exec(Context context) throws IOException {
        String[] arguments = {"exec", "--root", Guarantees.STORE, "--calling-session-id", id, label};
        CommandRun run = CommandRun.with(
                Map.of(), context.root(), InputStream.nullInputStream(), new SteppedLocks(context), arguments);
        if (run.exit() == 1 && run.err().contains("zero session")) {
            throw new CommandRefused(run.err());
        } else if (run.exit() != 0) {
            throw new IOException(run.toString());
        }
        context.note(Guarantees.APPENDED + run.out().lines().findFirst().orElseThrow() + " " + label);
        return List.of();
    }

    private static final class CommandRefused extends IOException {
        CommandRefused(String message) {
            super(message);
        }
    }
}
