package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.SteppedLocks;
import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A front end picks a session, and then prune unlinks its metadata and its lease file but not yet its directory. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class FrontEndsDuringTheUnlinkTest {
    private static final String REMOVED = "zero session old was removed while it was being opened";
    private static final String MESSAGE = "hello";

    /** The real command line, with the given input. */
    record FrontEnd(String command, String input) implements Program<CommandRun> {
        @Override
        public CommandRun run(Context context) {
            CommandRun run = CommandRun.with(
                    Map.of(),
                    context.root(),
                    new ByteArrayInputStream(input.getBytes(UTF_8)),
                    new SteppedLocks(context),
                    (command + " --root " + Guarantees.STORE).split(" "));
            if ((run.out() + run.err()).contains(REMOVED)) {
                context.note(Guarantees.REFUSED + MESSAGE);
            }
            return run;
        }
    }

    @Test
    @Scenario("Resume during the unlink, through exec")
    void execIsRefused(Stage stage) throws IOException {
        CommandRun run = duringTheUnlink(stage, 2, new FrontEnd("exec --resume old " + MESSAGE, ""));

        assertThat(run).isEqualTo(new CommandRun(1, "", "sessions: " + REMOVED + "\n"));
    }

    @Test
    @Scenario("Resume during the unlink, through the interactive resume")
    void theInteractiveResumeIsRefusedASessionWithNoEvents(Stage stage) throws IOException {
        CommandRun run = duringTheUnlink(stage, 0, new FrontEnd("resume old", MESSAGE + "\n"));

        assertThat(run).isEqualTo(new CommandRun(1, "", "sessions: " + REMOVED + "\n"));
    }

    @Test
    @Scenario("Resume during the unlink, through ACP")
    void acpRefusesTheLoadAndThenThePrompt(Stage stage) throws IOException {
        String requests = """
                {"jsonrpc":"2.0","id":1,"method":"session/load","params":{"sessionId":"old","cwd":"/","mcpServers":[]}}
                {"jsonrpc":"2.0","id":2,"method":"session/prompt",\
                "params":{"sessionId":"old","prompt":[{"type":"text","text":"%s"}]}}
                """.formatted(MESSAGE);

        CommandRun run = duringTheUnlink(stage, 2, new FrontEnd("acp", requests));

        assertThat(run.out().lines())
                .satisfiesExactly(
                        load -> assertThat(load).contains("\"id\":1", "\"code\":-32603", REMOVED),
                        prompt -> assertThat(prompt).contains("\"id\":2", "\"code\":-32602"));
    }

    private static CommandRun duringTheUnlink(Stage stage, int events, FrontEnd command) throws IOException {
        StoreFiles files = Guarantees.watch(stage, store -> {
            store.old("parent");
            store.session("old", StoreFiles.OLD, "parent", events);
        });
        var frontEnd = stage.actor("resume", command);
        var prune = stage.actor("prune", Prune.REAL);

        frontEnd.runUntil(open("store/old/lease.lock"));
        prune.runThrough(delete("store/old/lease.lock"));
        CommandRun run = frontEnd.finish();

        assertThat(files.root().resolve("old")).isDirectory();
        assertThat(files.root().resolve("old/lease.lock"))
                .as("lease file left by the refused front end")
                .doesNotExist();
        Prune.Report report = prune.finish();
        assertThat(report.failed()).isEmpty();
        assertThat(report.removed()).containsExactly("old", "parent");
        assertThat(files.names()).isEmpty();
        return run;
    }
}
