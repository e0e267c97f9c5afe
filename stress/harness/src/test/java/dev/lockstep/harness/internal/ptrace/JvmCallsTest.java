package dev.lockstep.harness.internal.ptrace;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Shell;
import dev.lockstep.harness.internal.driver.ActorProcess;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The calls that no shell tool makes, from a program with many threads. */
@Tag("stress")
class JvmCallsTest extends DriverFixture {
    static final class Actor {
        public static void main(String[] arguments) throws IOException {
            Path file = Path.of(arguments[1], "f");
            var channel = arguments[0].equals("map-read")
                    ? FileChannel.open(file)
                    : FileChannel.open(file, CREATE, READ, WRITE);
            switch (arguments[0]) {
                case "lock" -> {
                    channel.lock();
                    FileChannel.open(file).close();
                }

                default ->
                    System.out.println((char)
                            channel.map(FileChannel.MapMode.READ_ONLY, 0, 1).get());
            }
        }
    }

    private ActorProcess java(String what) {
        return start(JavaCommand.of(Actor.class) + " " + what + " $R");
    }

    @Test
    void closingAnyDescriptorOfAFileReleasesItsFcntlLock() {
        var holder = java("lock");
        runUntil(holder, "close f");
        var waiter = java("lock");
        runUntil(waiter, "lock-ex f");

        assertThat(step(waiter)).isEqualTo("lock-ex f blocked");
        holder.grant();

        assertThat(step(waiter)).isEqualTo("lock-ex f ok");
        assertThat(finish(holder)).containsExactly("exit ok");
        assertThat(holder.takeUnmodelled()).isEmpty();
    }

    @Test
    void aMapIsReadBeforeAndAfterAnotherActorsWrite() {
        ExplorationResult result = Exploration.named("mapped")
                .setup(fresh -> Files.writeString(fresh.resolve("f"), "old"))
                .actor("reader", Shell.command(JavaCommand.of(Actor.class) + " map-read $LOCKSTEP_ROOT"))
                .actor("writer", Shell.command("printf n 1<> $LOCKSTEP_ROOT/f"))
                .atEnd(
                        "the old byte",
                        state ->
                                assertThat(state.out().resolve("reader.stdout")).hasContent("o"))
                .stall(Duration.ZERO)
                .withoutReport()
                .run();

        assertThat(result.finding().orElseThrow().message()).contains("the old byte");
        assertThat(result.gaps()).isEmpty();
    }
}
