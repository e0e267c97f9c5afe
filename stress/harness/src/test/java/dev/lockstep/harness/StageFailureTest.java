package dev.lockstep.harness;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.exit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lockstep.class)
class StageFailureTest {
    private static void lastWords(Context context) throws IOException {
        Files.createDirectory(context.root().resolve("made"));
        System.err.println("last words");
    }

    @Test
    void anActorThatNeverReachesTheStepFailsWithItsStderrAndException(Stage stage) {
        var actor = stage.actor("quitter", context -> {
            lastWords(context);
            throw new IOException("gave up");
        });

        assertThatThrownBy(() -> actor.runUntil(delete("made")))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "quitter ended without reaching delete made", "gave up", "last words", "1  mkdir made")
                .hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(actor::runToExit).hasMessageContaining("quitter did not return");
    }

    @Test
    void aCrashFailsWithTheExitCodeTheLastStepAndStderr(Stage stage) {
        var actor = stage.actor("crasher", context -> {
            lastWords(context);
            Runtime.getRuntime().halt(3);
            return null;
        });

        assertThatThrownBy(actor::runToExit)
                .hasMessageContainingAll(
                        "crasher crashed: its JVM ended with exit code 3", "Its last step: mkdir made", "last words");
    }

    @Test
    @Tag("stress")
    void aHangIsKilledAndFailsWithTheLastStepAndStderr() {
        Exploration exploration = Exploration.named("hang").actor("hanger", context -> {
            lastWords(context);
            new CountDownLatch(1).await();
            return null;
        });
        // A warm worker, so that the patience need not cover the start of a JVM.
        Exploration.named("warm up")
                .actor("hanger", context -> Files.exists(context.root()))
                .verify();

        assertThatThrownBy(exploration.patience(Duration.ofSeconds(2))::verify)
                .hasMessageContainingAll("hanger hung", "Its last step: mkdir made", "last words");
    }

    @Test
    @Tag("stress")
    void anActorThatLoopsForEverFails(Stage stage) {
        var actor = stage.actor("spinner", context -> {
            while (true) {
                context.pause("again");
            }
        });

        assertThatThrownBy(actor::runToExit).hasMessageContainingAll("endless loop", "(49500 earlier steps)");
    }

    @Test
    void aBlockedActorFailsAtOnce(Stage stage) {
        Program<Void> locker = context -> {
            context.flock(context.root()).lock(EXCLUSIVE);
            return null;
        };
        stage.actor("holder", locker).runUntil(exit());

        assertThatThrownBy(stage.actor("waiter", locker)::runToExit)
                .hasMessageContainingAll("waiter is blocked", "lock-ex .  blocked");
    }

    @Test
    void anInvariantFailsAtTheStepThatBreaksIt(Stage stage) {
        stage.afterEachStep("nothing is made", state -> assertThat(state.root()).isEmptyDirectory());
        var actor = stage.actor("maker", context -> {
            context.pause("before\u001b[2J");
            lastWords(context);
            return null;
        });

        assertThatThrownBy(actor::runToExit)
                .hasMessageContainingAll("Violated: nothing is made", "before\\u001b[2J", "Schedule: maker*2");
    }

    @Test
    void aResultThatCannotTravelFailsEvenWhereExceptionsAreExpected(Stage stage) {
        assertThatThrownBy(stage.actor("object", context -> new Object())::runToOutcome)
                .hasMessageContaining("result must be serializable");
    }

    @Test
    void closingChecksTheEndInvariantsAndDeletesTheRootEvenSo() {
        Stage stage = Stage.open("by hand")
                .atEnd("never", state -> assertThat(state.root()).isNotEmptyDirectory());

        assertThatThrownBy(stage::close).hasMessageContaining("Violated: never");
        assertThat(stage.root().getParent()).doesNotExist();
    }
}
