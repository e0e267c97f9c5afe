package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.pause;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.Step;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.zot.Scan;
import dev.lockstep.sessions.zot.ZotStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class ZotScenarioTest {
    private static final String PROMPT = "prompt";
    private static final Program<Prune.Report> PRUNE = context -> {
        ZotStore store = new ZotFiles(context.root().resolve("sessions")).open();
        Scan scan = store.scan();
        context.pause(PROMPT);
        return Prune.summary(store.prune(scan.stale(), PruneMode.REMOVE));
    };

    /** Writes a transcript in a folder named after its project, which does not exist. */
    private static Path transcript(Path root, String project) throws IOException {
        return new ZotFiles(root.resolve("sessions")).transcript(project + "/1.jsonl", root.resolve(project));
    }

    @Test
    @Scenario("zot: the directory comes back after the plan")
    void keepsADirectoryThatComesBackWhileAnEarlierGroupIsDeleted(Stage stage) throws IOException {
        Path first = transcript(stage.root(), "app");
        Path second = transcript(stage.root(), "lib");
        var prune = stage.actor("prune", PRUNE).runUntil(delete("sessions/app/1.jsonl"));

        stage.actor(
                        "clone",
                        context -> Files.createDirectory(context.root().resolve("lib"))
                                .toString())
                .runToExit();

        assertThat(prune.finish().kept()).isEqualTo(Map.of("lib/1.jsonl", "directory now exists"));
        assertThat(first).doesNotExist();
        assertThat(second).exists();
    }

    @Test
    @Scenario("zot: a transcript is written after the scan")
    void keepsATranscriptWrittenAfterTheScan(Stage stage) throws IOException {
        Path transcript = transcript(stage.root(), "app");
        var prune = stage.actor("prune", PRUNE).runUntil(pause(PROMPT));

        stage.actor("zot", context -> {
                    Path file = context.root().resolve("sessions/app/1.jsonl");
                    Files.writeString(file, "{\"type\":\"late\"}\n", StandardOpenOption.APPEND);
                    return null;
                })
                .runToExit();

        assertThat(prune.finish().kept()).isEqualTo(Map.of("app/1.jsonl", "it changed since the scan"));
        assertThat(transcript).content().endsWith("late\"}\n");
    }

    @Test
    void aTranscriptThatCannotBeDeletedFailsAndTheOthersStillGo(Stage stage) throws IOException {
        transcript(stage.root(), "app");
        transcript(stage.root(), "lib");
        var prune = stage.actor("prune", PRUNE);

        // Permissions do not bind root, so the harness gives the answer that another user would get.
        prune.runUntil(delete("sessions/app/1.jsonl")).failNext(IoError.EACCES);
        Prune.Report report = prune.finish();

        assertThat(report.failed().get("app/1.jsonl")).contains("permission denied");
        assertThat(report.removed()).containsExactly("lib/1.jsonl");
    }

    @Test
    void aLongTranscriptCostsOneRead(Stage stage) throws IOException {
        Files.writeString(transcript(stage.root(), "app"), ZotFiles.MESSAGE.repeat(10_000), StandardOpenOption.APPEND);

        stage.actor("prune", PRUNE).runUntil(pause(PROMPT));

        assertThat(stage.trace().steps())
                .filteredOn(step -> step.path().endsWith(".jsonl") && step.op() != Op.CLOSE)
                .extracting(Step::op)
                .containsExactly(Op.STAT, Op.OPEN, Op.READ);
    }

    @Test
    void noErrorMakesALiveProjectLookGone() {
        Exploration.named("errors in zot prune beside a live project")
                .setup(root -> {
                    transcript(root, "gone");
                    transcript(root, "live");
                    Files.createDirectory(root.resolve("live"));
                })
                .actor("prune", PRUNE)
                .errorAtEachStep("prune", IoError.EACCES, IoError.EIO)
                .atEnd("the live project is never taken for stale", state -> {
                    assertThat(state.root().resolve("sessions/live/1.jsonl")).exists();
                    if (state.outcome("prune") instanceof Outcome.Threw threw) {
                        assertThat(state.faulted("prune")).isTrue();
                        assertThat(threw.exception()).isInstanceOf(IOException.class);
                    } else {
                        assertThat(state.result("prune", Prune.Report.class).text())
                                .doesNotContain("live/1.jsonl");
                    }
                })
                .verify();
    }
}
