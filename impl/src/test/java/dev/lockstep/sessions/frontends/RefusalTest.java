package dev.lockstep.sessions.frontends;

import static dev.lockstep.sessions.frontends.AcpRun.load;
import static dev.lockstep.sessions.frontends.AcpRun.prompt;
import static dev.lockstep.sessions.frontends.AcpRun.resume;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockMode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each front end against a prune that got to the session first. */
class RefusalTest {
    private static final String LOCKED = "zero session old is locked by zero sessions prune; try again";
    private static final String REMOVED = "zero session old was removed while it was being opened";

    @TempDir
    Path home;

    @Test
    void execReadsNothingWhilePruneHoldsTheSession() throws IOException {
        CommandRun run = whilePruneHolds("", "exec", "--resume", "old", "hello");

        assertThat(run.out()).as("what exec read while prune held the session").isEmpty();
        assertRefused(run, LOCKED);
    }

    @Test
    void resumeReadsNothingWhilePruneHoldsTheSession() throws IOException {
        CommandRun run = whilePruneHolds("", "resume", "old");

        assertThat(run.out())
                .as("what resume read while prune held the session")
                .isEmpty();
        assertRefused(run, LOCKED);
    }

    @Test
    void acpNeitherLoadsNorResumesWhilePruneHoldsTheSession() throws IOException {
        AcpRun acp = new AcpRun(whilePruneHolds(load(1, "old") + resume(2, "old"), "acp"));

        assertThat(acp.outcomes())
                .as("answers to session/load and session/resume while prune held the session")
                .containsExactly("1 -32603", "2 -32603");
        assertThat(acp.messages())
                .extracting(answer -> AcpRun.at(answer, "error", "message"))
                .containsOnly(LOCKED);
    }

    @Test
    void acpCannotPromptARefusedSession() throws IOException {
        String requests = load(1, "old") + prompt(2, "old", "hello") + resume(3, "old") + prompt(4, "old", "hello");

        List<String> outcomes = new AcpRun(whilePruneHolds(requests, "acp")).outcomes();

        assertThat(outcomes).contains("1 -32603", "3 -32603");
        assertThat(outcomes).as("answers to prompts for a refused session").contains("2 -32602", "4 -32602");
        assertThat(CommandRun.storeIn(home).root().resolve("old/events.jsonl"))
                .content()
                .doesNotContain("hello");
    }

    @Test
    void execDoesNotContinueASessionBeingRemoved() throws IOException {
        for (CommandRun run : removedAfterThePick("", "exec", "--resume", "old", "hello")) {
            assertThat(run.out())
                    .as("the session that exec continued during its removal")
                    .isEmpty();
            assertRefused(run, REMOVED);
        }
    }

    @Test
    void resumeDoesNotContinueASessionBeingRemoved() throws IOException {
        for (CommandRun run : removedAfterThePick("", "resume", "old")) {
            assertThat(run.out())
                    .as("the session that resume continued during its removal")
                    .isEmpty();
            assertRefused(run, REMOVED);
        }
    }

    @Test
    void acpDoesNotContinueASessionBeingRemoved() throws IOException {
        for (String request : List.of(load(1, "old"), resume(1, "old"))) {
            for (CommandRun run : removedAfterThePick(request, "acp")) {
                assertThat(new AcpRun(run).outcomes())
                        .as("ACP's answer for a session during its removal")
                        .containsExactly("1 -32603");
                assertThat(run.out()).contains(REMOVED);
            }
        }
    }

    @Test
    void execCreatesNothingUnderAParentThatPruneHoldsOrRemoves() throws IOException {
        for (String flag : List.of("--fork", "--calling-session-id")) {
            assertRefused(whilePruneHolds("", "exec", flag, "old", "hello"), LOCKED);
            removedAfterThePick("", "exec", flag, "old", "hello").forEach(run -> assertRefused(run, REMOVED));
        }
    }

    @Test
    void acpDoesNotTakeALeaseErrorForUnreadableHistory() throws IOException {
        CommandRun.storeIn(home).old("old");
        FaultyLocks denied = new FaultyLocks((path, kind) -> {
            throw new AccessDeniedException(path.toString());
        });

        AcpRun acp = new AcpRun(run(home, denied, load(1, "old") + prompt(2, "old", "hello"), "acp"));

        assertThat(acp.outcomes()).containsExactly("1 -32603", "2 -32602");
    }

    private static void assertRefused(CommandRun run, String message) {
        assertThat(run).isEqualTo(new CommandRun(1, "", "sessions: " + message + "\n"));
    }

    private CommandRun whilePruneHolds(String input, String... arguments) throws IOException {
        StoreFiles files = CommandRun.storeIn(home);
        if (Files.notExists(files.root())) {
            files.old("old");
        }
        try (LockFile prune = files.holdLease("old", LockMode.EXCLUSIVE)) {
            CommandRun run = CommandRun.typing(input, home, arguments);
            assertThat(files.names()).containsExactly("old");
            return run;
        }
    }

    /** Runs the command four times: with events and with none, and with the directory still there and gone. */
    private List<CommandRun> removedAfterThePick(String input, String... arguments) throws IOException {
        List<CommandRun> runs = new ArrayList<>();
        for (int events : List.of(2, 0)) {
            for (boolean directoryGoes : List.of(false, true)) {
                Path ownHome = Files.createTempDirectory(home, "home");
                StoreFiles files = CommandRun.storeIn(ownHome);
                Path session = files.session("old", StoreFiles.OLD, null, events);
                FaultyLocks prune = new FaultyLocks((path, kind) -> remove(session, directoryGoes));

                runs.add(run(ownHome, prune, input, arguments));

                assertThat(files.contents().keySet())
                        .as("what is left in the store")
                        .isSubsetOf("", "old");
            }
        }
        return runs;
    }

    private static void remove(Path session, boolean directoryGoes) throws IOException {
        if (Files.deleteIfExists(session.resolve("metadata.json"))) {
            for (String name : List.of("events.jsonl", "lease.lock", "session.lock")) {
                Files.delete(session.resolve(name));
            }
            if (directoryGoes) {
                Files.delete(session);
            }
        }
    }

    private static CommandRun run(Path home, FaultyLocks locks, String input, String... arguments) {
        var in = new ByteArrayInputStream(input.getBytes(UTF_8));
        return CommandRun.with(Map.of("HOME", home.toString()), home, in, locks, arguments);
    }
}
