package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Stage;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file becomes a link after it was looked at, and before it is opened. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class PlantedLinkTest {
    /** The link leads to a copy, so that nothing but the refusal to follow it can stop the actor. */
    private static void plant(Stage stage, String file, String copyOf) {
        stage.actor("planter", context -> {
                    Path outside = Files.copy(
                            context.root().resolve(copyOf), context.root().resolve("outside"));
                    Files.deleteIfExists(context.root().resolve(file));
                    Files.createSymbolicLink(context.root().resolve(file), outside);
                })
                .runToExit();
    }

    @ParameterizedTest
    @CsvSource({
        "metadata.json, 1, 2, metadata.json",
        "events.jsonl, 2, 2, events.jsonl",
        "events.jsonl, 1, 900, events.jsonl",
        "metadata.json.lockstep-tmp, 1, 2, metadata.json"
    })
    void anAppendOpensNoLink(String name, int time, int events, String copyOf, Stage stage) throws IOException {
        new StoreFiles(Guarantees.store(stage.root())).session("old", StoreFiles.OLD, null, events);
        var append = stage.actor("append", Use.Kind.APPEND.of("old"))
                .runUntil(open("store/old/" + name).nth(time));

        plant(stage, "store/old/" + name, "store/old/" + copyOf);

        assertThat(append.step().result()).as("the opening of a link").isNotEqualTo("ok");
        assertThat(append.runToOutcome()).isInstanceOf(Outcome.Threw.class);
    }

    @Test
    void aScanOfZotOpensNoLink(Stage stage) throws IOException {
        new ZotFiles(stage.root().resolve("zot"))
                .transcript("a/one.jsonl", stage.root().resolve("gone"));
        var scan = stage.actor(
                        "scan",
                        context -> new ZotFiles(context.root().resolve("zot"))
                                .open()
                                .scan()
                                .stale()
                                .size())
                .runUntil(open("zot/a/one.jsonl"));

        plant(stage, "zot/a/one.jsonl", "zot/a/one.jsonl");

        assertThat(scan.finish()).as("stale directories found through a link").isZero();
    }
}
