package dev.lockstep.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lockstep.harness.fixtures.Counter;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stress")
class WeakenTest {
    private static final Program<Void> UNDER_A_FILE_LOCK = context -> {
        try (FileChannel file = FileChannel.open(context.root().resolve("lock"), CREATE, WRITE);
                FileLock held = file.lock()) {
            return Counter.INCREMENT.run(context);
        }
    };

    private static Exploration counting(Program<?> program, String expected) {
        return Exploration.named("weakened")
                .withoutReport()
                .progress(line -> {})
                .setup(root -> {
                    Files.writeString(root.resolve("count"), "0");
                    Files.createFile(root.resolve("flock"));
                })
                .actor("a", program)
                .actor("b", program)
                .atEnd(
                        "the count is right",
                        state -> assertThat(Files.readString(state.root().resolve("count")))
                                .matches(expected))
                .weaken();
    }

    private static void assertCaught(Exploration exploration, String guard) {
        ExplorationResult result = exploration.run();

        assertThat(result.guards())
                .as("the guards")
                .extracting(GuardResult::guard, GuardResult::verdict)
                .containsExactly(tuple(guard, GuardResult.Verdict.CAUGHT));
        assertThat(result.exhausted()).isTrue();
        Finding finding = result.guards().get(0).finding().orElseThrow();
        assertThat(finding.toString()).contains("guard off");
        assertThat(exploration.replay(finding.schedule()).finding()).isPresent();
    }

    @Test
    void aFileLockIsTurnedOff() {
        assertCaught(counting(UNDER_A_FILE_LOCK, "2"), "exclusive fcntl lock on lock, by a and b");
    }

    @Test
    void aFlockIsTurnedOff() {
        assertCaught(
                counting(
                        context -> {
                            context.flock(context.root().resolve("flock")).lock(LockHandle.Mode.EXCLUSIVE);
                            return Counter.INCREMENT.run(context);
                        },
                        "2"),
                "exclusive flock on flock, by a and b");
    }

    @Test
    void createNewIsTurnedOff() {
        assertCaught(
                counting(
                        context -> {
                            try {
                                Files.createFile(context.root().resolve("claim"));
                            } catch (FileAlreadyExistsException second) {
                                return null;
                            }
                            return Counter.INCREMENT.run(context);
                        },
                        "1"),
                "O_EXCL on claim, by a and b");
    }

    @Test
    void anInvariantThatNeedsNoGuardFailsEvenIfUnfinishedSearchesAreAccepted() {
        assertThatThrownBy(counting(UNDER_A_FILE_LOCK, "[12]").acceptUnfinished()::verify)
                .as("a pass that needs no guard")
                .hasMessageContaining("no guard was caught")
                .hasMessageContaining("not caught  exclusive fcntl lock on lock");
    }
}
