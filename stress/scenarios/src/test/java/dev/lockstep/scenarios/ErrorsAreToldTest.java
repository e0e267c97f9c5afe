package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.SteppedLocks;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.SessionRefusedException;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.zot.Scan;
import dev.lockstep.sessions.zot.ZotStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whichever step fails, the caller hears of that error: none is swallowed, or taken for a file's absence. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class ErrorsAreToldTest {
    private static final Map<String, String> WORDS =
            Map.of("EIO", "Input/output error", "ENOLCK", "No locks available");

    /** A folder that cannot be looked at is made, which then succeeds or fails by itself. */
    private static final String MAKING = "stat (\\.|store|app/\\.jp|app/\\.jp/locks)";

    /** Java answers "no" for any error, and prune then reports a read-only folder. */
    private static final String IS_WRITABLE = "access (?!.*\\.lock).*";

    /** What {@link Use} does after the store's work. */
    private static final String IDLE_LOOK = "access .*/metadata\\.json";

    /** @param excused matches the steps whose failure changes nothing that the caller needs to know */
    private static void verify(String name, Exploration.Setup setup, Program<String> program, String excused) {
        Exploration.named("errors told by " + name)
                .setup(setup)
                .actor("actor", program)
                .errorAtEachStep("actor", IoError.EIO, IoError.ENOLCK)
                .atEnd("the error is told", state -> {
                    String told = state.outcome("actor") instanceof Outcome.Threw threw
                            ? threw.exception() + " " + threw.exception().getCause()
                            : state.result("actor", String.class);
                    for (Step step : state.trace().steps()) {
                        if (WORDS.containsKey(step.result()) && !step.text().matches(excused)) {
                            assertThat(told)
                                    .withFailMessage("An error went untold.%nAfter %s: %s", step.text(), told)
                                    .contains(WORDS.get(step.result()));
                        }
                    }
                })
                .verify();
    }

    private static SessionStore open(Context context) {
        return new SessionStore(Guarantees.store(context.root()), StoreFiles.CLOCK, new SteppedLocks(context));
    }

    private static StoreFiles store(Path root) {
        return new StoreFiles(Guarantees.store(root));
    }

    @Test
    void byTheFirstCreate() {
        verify(
                "create",
                root -> {},
                context -> open(context).create(NewSession.untitled()).id(),
                MAKING);
    }

    @Test
    void byAnAppend() {
        verify("append", root -> Stores.withoutLockFiles(store(root)), Use.Kind.APPEND.of("old"), "");
    }

    @Test
    void byACreateUnderASessionThatIsGone() {
        verify(
                "a refused create",
                root -> Files.createDirectories(Guarantees.store(root).resolve("old")),
                context -> {
                    try {
                        return open(context)
                                .createUnder("old", NewSession.untitled())
                                .id();
                    } catch (SessionRefusedException refusal) {
                        return refusal.getMessage();
                    }
                },
                "");
    }

    @Test
    void byAFork() {
        verify("fork", root -> Stores.cluttered(store(root)), Use.Kind.FORK.of("old"), MAKING + "|" + IDLE_LOOK);
    }

    @Test
    void byPrune() {
        Exploration.Setup withLeftovers = root -> {
            store(root).old("old");
            JpFiles.write(Guarantees.store(root).resolve("slow/lease.lock"), "");
            JpFiles.write(Guarantees.store(root).resolve("half/pruned-half.json"), "");
        };

        verify(
                "prune",
                withLeftovers,
                context -> new SessionStore(
                                Guarantees.store(context.root()),
                                Clock.offset(StoreFiles.CLOCK, Prune.MUCH_LATER.later()),
                                new SteppedLocks(context))
                        .prune(StoreFiles.MONTH, PruneMode.REMOVE)
                        .toString(),
                IS_WRITABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1-notes", ".aside-1"})
    void byThePruneOfJp(String name) {
        verify(
                "jp prune of " + name,
                root -> JpFiles.expired(JpFiles.create(root).local(), name),
                context -> new JpFiles(context.root())
                        .prune(new SteppedLocks(context), PruneMode.REMOVE)
                        .toString(),
                MAKING + "|" + IS_WRITABLE);
    }

    @Test
    void byThePruneOfZot() {
        verify(
                "zot prune",
                root -> new ZotFiles(root.resolve("zot")).transcript("a/one.jsonl", root.resolve("gone")),
                context -> {
                    ZotStore zot = new ZotFiles(context.root().resolve("zot")).open();
                    Scan scan = zot.scan();
                    return scan.warnings() + " " + zot.prune(scan.stale(), PruneMode.REMOVE);
                },
                "");
    }

    /** Only Windows refuses a rename for a while. */
    @Test
    void byARenameThatIsDenied(Stage stage) throws IOException {
        store(stage.root()).old("old");
        var append = stage.actor("append", Use.Kind.APPEND.of("old"));

        append.runUntil(StepMatcher.rename("store/old/metadata.json")).failNext(IoError.EACCES);

        assertThat(append.runToOutcome()).as("an append whose rename is denied").isInstanceOf(Outcome.Threw.class);
    }
}
