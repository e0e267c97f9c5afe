package dev.lockstep.harness;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static dev.lockstep.harness.LockHandle.Mode.SHARED;
import static dev.lockstep.harness.StepMatcher.exit;
import static dev.lockstep.harness.StepMatcher.lockExclusive;
import static dev.lockstep.harness.StepMatcher.mkdir;
import static dev.lockstep.harness.StepMatcher.pause;
import static dev.lockstep.harness.StepMatcher.secondTime;
import static dev.lockstep.harness.StepMatcher.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Lockstep.class)
class StageTest {
    private static final Program<Long> HOLDS_THE_LOCK = context -> {
        context.flock(context.root()).lock(EXCLUSIVE);
        context.note("holding");
        context.pause("held");
        return ProcessHandle.current().pid();
    };

    private static final Program<Boolean> TRIES_THE_LOCK =
            context -> context.flock(context.root()).tryLock(SHARED);

    @Test
    void anActorIsAnotherProcessThatStopsBeforeTheNamedStep(Stage stage) {
        var maker = stage.actor("maker", context -> {
            System.out.println("This must not reach the protocol.");
            Files.createDirectory(context.root().resolve("a"));
            Files.createDirectory(context.root().resolve("a/b"));
            return ProcessHandle.current().pid();
        });

        maker.runUntil(mkdir("a/*"));

        assertThat(stage.root().resolve("a")).isEmptyDirectory();
        assertThat(maker.finish()).isNotEqualTo(ProcessHandle.current().pid());
        assertThat(stage.trace().steps()).extracting(Step::text).containsExactly("mkdir a", "mkdir a/b", "exit");
        assertThat(stage.trace().steps()).extracting(Step::changedDisk).containsExactly(true, true, false);
    }

    @Test
    void theNthTimeIsCountedFromTheActorsStart(Stage stage) {
        var locker = stage.actor("locker", context -> {
            for (int round = 1; round <= 3; round++) {
                try (SteppedLock lock = context.flock(context.root())) {
                    context.note("round " + round);
                    lock.lock(EXCLUSIVE);
                }
            }
            return null;
        });

        locker.runThrough(lockExclusive("."));
        locker.runUntil(secondTime(lockExclusive(".")));

        assertThat(stage.trace().notes()).extracting(Note::text).containsExactly("round 1", "round 2");
    }

    @Test
    void aWaiterIsBlockedUntilTheHolderExits(Stage stage) {
        var holder = stage.actor("holder", HOLDS_THE_LOCK).runUntil(exit());
        var waiter = stage.actor("waiter", HOLDS_THE_LOCK).runUntilBlocked();

        assertThat(waiter.step().result()).isEqualTo("blocked");
        holder.step();

        assertThat(waiter.isBlocked()).isFalse();
        assertThat(waiter.step().succeeded()).isTrue();
    }

    @Test
    void javasOwnLocksAreSteppedAndEndWithAnyCloseOfTheFile(Stage stage) throws IOException {
        Files.createFile(stage.root().resolve("lock"));
        Program<Void> locker = context -> {
            Path file = context.root().resolve("lock");
            FileChannel.open(file, StandardOpenOption.WRITE).lock();
            context.pause("held");
            Files.readAllBytes(file);
            return null;
        };
        var first = stage.actor("first", locker).runUntil(pause("held"));
        var second = stage.actor("second", locker).runUntilBlocked();

        first.runUntil(exit());

        assertThat(second.isBlocked()).isFalse();
        assertThat(second.step().succeeded()).isTrue();
    }

    @Test
    void aKillEndsTheProcessAndItsLockAndKeepsItsNotes(Stage stage) {
        var holder = stage.actor("holder", context -> {
            context.note(Long.toString(ProcessHandle.current().pid()));
            return HOLDS_THE_LOCK.run(context);
        });
        holder.runUntil(pause("held"));
        assertThat(stage.actor("early", TRIES_THE_LOCK).finish()).isFalse();

        holder.kill();

        assertThat(ProcessHandle.of(Long.parseLong(stage.trace().notes().get(0).text())))
                .isEmpty();
        assertThat(stage.actor("late", TRIES_THE_LOCK).finish()).isTrue();
        assertThat(stage.trace().notes()).contains(new Note("holder", "holding", 2));
        assertThat(holder.outcome()).isEqualTo(new Outcome.Killed());
    }

    @Test
    @Tag("stress")
    void aFreshJvmReallyExits(Stage stage) {
        long pid = stage.actor("holder", Role.inFreshJvm(HOLDS_THE_LOCK)).finish();

        assertThat(ProcessHandle.of(pid)).isEmpty();
        assertThat(stage.actor("late", TRIES_THE_LOCK).finish()).isTrue();
    }

    @Test
    void aFullDiskTakesHalfOfAWriteAndRefusesTheRest(Stage stage) {
        var writer = stage.actor(
                "writer", context -> Files.writeString(context.root().resolve("log"), "12345678"));

        writer.runUntil(write("log")).failNext(IoError.ENOSPC);

        assertThat(writer.runToOutcome())
                .isInstanceOfSatisfying(
                        Outcome.Threw.class,
                        threw -> assertThat(threw.exception())
                                .isInstanceOf(IOException.class)
                                .hasMessage("No space left on device"));
        assertThat(stage.root().resolve("log")).hasContent("1234");
    }

    @Test
    void anInjectedErrorIsTheRealExceptionAndChangesNothing(Stage stage) {
        var maker = stage.actor(
                "maker", context -> Files.createDirectory(context.root().resolve("a")));

        maker.failNext(IoError.EACCES);

        assertThat(((Outcome.Threw) maker.runToOutcome()).exception())
                .isInstanceOf(AccessDeniedException.class)
                .hasMessage(stage.root() + "/a");
        assertThat(stage.root()).isEmptyDirectory();
    }

    @Test
    void aWrittenScheduleIsPlayed(Stage stage) {
        stage.actor("holder", HOLDS_THE_LOCK);
        var other = stage.actor("other", TRIES_THE_LOCK);

        stage.play("other holder*2 other* holder");

        assertThat(other.finish()).isFalse();
        assertThat(stage.trace().schedule()).isEqualTo("other holder*2 other* holder");
    }

    @Test
    void aStepThatLeavesTheRootThroughALinkIsMarked(Stage stage, @TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(stage.root().resolve("link"), elsewhere);

        stage.actor("walker", context -> {
                    Files.isSymbolicLink(context.root().resolve("link"));
                    Files.createFile(context.root().resolve("link/file"));
                    return Files.exists(context.root().resolve("../out"));
                })
                .runToExit();

        assertThat(stage.trace().steps())
                .filteredOn(Step::outsideRoot)
                .extracting(Step::path)
                .containsExactly("link/file", "../out");
    }
}
