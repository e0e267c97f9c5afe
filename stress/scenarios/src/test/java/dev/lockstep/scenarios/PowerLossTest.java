package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static dev.lockstep.scenarios.support.Use.Kind.RENAME;
import static dev.lockstep.scenarios.support.Use.Kind.RESUME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.State;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.SteppedLocks;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G9: a power cut at every step, under the rules of any Linux file system. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class PowerLossTest {
    private static Exploration cutting(String name, Guarantees.Contents contents) {
        return Guarantees.explore("power cuts in " + name, contents).powerLoss(PowerLoss.POSIX);
    }

    private static StoreFiles store(State state) {
        return new StoreFiles(Guarantees.store(state.root()));
    }

    /** Only "kid" and its ancestors may be left, or its folder with no metadata. */
    private static void thenPrune(Exploration exploration) {
        exploration
                .recovery("next-prune", Prune.REAL, state -> {
                    assertThat(state.result("next-prune", Prune.Report.class).failed())
                            .as("G9: failures of the next prune")
                            .isEmpty();
                    boolean forked = Files.exists(store(state).root().resolve("kid/metadata.json"));
                    assertThat(store(state).names())
                            .as("G9: what the next prune leaves")
                            .isSubsetOf(forked ? List.of("kid", "old", "parent") : List.of("kid"));
                })
                .verify();
    }

    @Test
    void create() {
        thenPrune(cutting("create", files -> {}).actor("create", CREATE.of("kid")));
    }

    @Test
    void createInAStoreThatDoesNotExistYet() {
        Exploration.named("power cuts in the first create")
                .powerLoss(PowerLoss.POSIX)
                .actor(
                        "create",
                        context -> new SessionStore(
                                        context.root().resolve("data/store"),
                                        StoreFiles.CLOCK,
                                        new SteppedLocks(context))
                                .create(NewSession.untitled().withId("kid"))
                                .id())
                .atEnd(
                        "G9: the first session is there",
                        state -> assertThat(state.faulted("create")
                                        || Files.exists(state.root().resolve("data/store/kid/metadata.json")))
                                .isTrue())
                .verify();
    }

    @Test
    void fork() {
        thenPrune(cutting("fork", Stores::cluttered).actor("fork", FORK.of("old")));
    }

    /** The next prune would take the event away if the new date were lost. */
    @Test
    void append() {
        cutting("append", Stores::oldWithParent)
                .actor("append", APPEND.of("old"))
                .recovery(
                        "next-prune",
                        Prune.REAL,
                        state -> assertThat(state.result("next-prune", Prune.Report.class)
                                        .failed())
                                .isEmpty())
                .verify();
    }

    private static void thenResume(Exploration exploration) {
        exploration
                .recovery(
                        "resume",
                        RESUME.of("old"),
                        state -> assertThat(state.outcome("resume"))
                                .as("G9: the session can be continued")
                                .isEqualTo(new Outcome.Returned(Use.DONE)))
                .verify();
    }

    @Test
    void appendAfterATornLine() {
        thenResume(cutting("an append after a torn line", Stores::cluttered).actor("append", APPEND.of("old")));
    }

    @Test
    void appendOfSeveralBlocks() {
        thenResume(cutting("a long append", Stores::oldWithParent)
                .actor("append", APPEND.of("old").labelled("x".repeat(9000))));
    }

    @Test
    void rename() {
        cutting("rename", Stores::oldWithParent)
                .actor("rename", RENAME.of("old"))
                .atEnd(
                        "G9: an acknowledged title stays",
                        state -> assertThat(store(state).root().resolve("old/metadata.json"))
                                .content()
                                .contains(
                                        state.trace().noted("rename", Guarantees.HOLDS + "old") ? "Renamed" : "title"))
                .verify();
    }

    @Test
    void prune() {
        thenPrune(cutting("prune", Stores::cluttered).actor("prune", Prune.REAL));
    }

    @Test
    void pruneAgainstFork() {
        Exploration exploration = cutting("prune against fork", Stores::oldWithParent)
                .actor("prune", Prune.REAL)
                .actor("fork", FORK.of("old"));
        thenPrune(Exploration.isDeep() ? exploration : exploration.preemptions(1));
    }

    /** One process builds on what another has listed and not yet synced. */
    @ParameterizedTest
    @EnumSource(names = {"APPEND", "FORK"})
    void useOfASessionThatIsStillBeingCreated(Use.Kind kind) {
        cutting("create against " + kind.name().toLowerCase(Locale.ROOT), files -> {})
                .actor("create", CREATE.of("new"))
                .actor("use", kind.of("new"))
                .preemptions(1)
                .verify();
    }

    @Test
    @Scenario("The power is cut in a prune that finishes a killed one's work")
    void aPruneAfterAKilledOne(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage.powerLoss(PowerLoss.POSIX), Stores::oldWithParent);
        stage.actor("killed", Prune.REAL)
                .runUntil(StepMatcher.delete("store/old/lease.lock"))
                .kill();
        stage.actor("prune", Prune.REAL).runThrough(StepMatcher.delete("store/parent/lease.lock"));

        stage.cutPower(step -> step.path().contains("old"));

        stage.actor("next-prune", Prune.REAL).runToExit();
        assertThat(files.names()).as("store after the next prune").isEmpty();
    }

    @Test
    void aKilledPrunesSessionCannotComeBackWithoutItsEvents(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage.powerLoss(PowerLoss.POSIX), store -> store.old("old"));
        stage.actor("killed", Prune.REAL)
                .runUntil(StepMatcher.delete("store/old/lease.lock"))
                .kill();
        stage.actor("prune", Prune.REAL).runThrough(StepMatcher.delete("store/*/events.jsonl"));

        stage.cutPower(step -> step.op() == Op.RENAME);

        assertThat(files.names()).as("store after the cut").containsExactly(".lockstep-pruned-old");
    }

    @Test
    void configSet() {
        Exploration.named("power cuts in config set")
                .powerLoss(PowerLoss.POSIX)
                .actor("set", context -> {
                    for (int days : List.of(7, 30)) {
                        new Config(context.root().resolve("home/zero/config.json"))
                                .set(Config.RETENTION, days, new SteppedLocks(context));
                        context.note(Integer.toString(days));
                    }
                })
                .atEnd("G9: the acknowledged setting or the next is there", state -> {
                    long days = new Config(state.root().resolve("home/zero/config.json"))
                            .retention()
                            .orElse(Duration.ZERO)
                            .toDays();
                    assertThat(days)
                            .isIn(
                                    state.trace().noted("set", "30")
                                            ? List.of(30L)
                                            : state.trace().noted("set", "7") ? List.of(7L, 30L) : List.of(0L, 7L));
                })
                .verify();
    }
}
