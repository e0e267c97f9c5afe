package dev.lockstep.harness.internal.ptrace;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Role;
import dev.lockstep.harness.Shell;
import dev.lockstep.harness.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith({NeedsPtrace.class, Lockstep.class})
class BothDriversTest {
    /** Signs a list if nobody has yet. */
    static final class SignFirst {
        static boolean sign(Path root, String name) throws IOException {
            Path list = root.resolve("list");
            boolean first = Files.size(list) == 0;
            if (first) {
                Files.writeString(list, name, APPEND);
            }
            return first;
        }

        public static void main(String[] arguments) throws IOException {
            sign(Path.of(System.getenv("LOCKSTEP_ROOT")), arguments[0]);
        }
    }

    private static Set<String> outcomes(Function<String, Role<?>> role) {
        Set<String> lists = new TreeSet<>();
        ExplorationResult result = Exploration.named("sign first")
                .withoutReport()
                .setup(root -> Files.createFile(root.resolve("list")))
                .actor("a", role.apply("a"))
                .actor("b", role.apply("b"))
                .atEnd(
                        "any list",
                        state -> lists.add(Files.readString(state.root().resolve("list"))))
                .run();
        assertThat(result.exhausted()).as("%s", result).isTrue();
        return lists;
    }

    @Test
    void reachTheSameOutcomesOnOneProgram() {
        Set<String> stepped = outcomes(name -> Role.of(context -> SignFirst.sign(context.root(), name)));
        Set<String> traced = outcomes(name -> Shell.command(JavaCommand.of(SignFirst.class) + " " + name));

        assertThat(traced).isEqualTo(stepped).containsExactly("a", "ab", "b", "ba");
    }

    @Test
    void shareAStageAndItsLocks(Stage stage) throws IOException {
        Files.createFile(stage.root().resolve("lock"));
        var holder = stage.actor("holder", context -> {
            context.flock(context.root().resolve("lock")).lock(LockHandle.Mode.EXCLUSIVE);
            context.pause("holding");
            return true;
        });
        var waiter = stage.actor("waiter", Shell.command("flock \"$LOCKSTEP_ROOT/lock\" echo mine"));
        holder.step();
        holder.step();

        waiter.runUntilBlocked();
        holder.runToExit();

        assertThat(waiter.isBlocked()).isFalse();
        assertThat(waiter.finish()).isEqualTo(new Outcome.Exited(0, "mine\n", ""));
    }
}
