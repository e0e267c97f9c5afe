package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run knows of one actor. */
final class Member {
    final String name;
    final ActorProcess process;
    Outcome outcome = new Outcome.Running();
    int stepsTaken;
    boolean faulted;
    boolean outcomeSeen;
    String lastStep = "none";

    /** The step before which it stopped, as it was then. */
    @Nullable
    Operation next;

    /** The footprint of its last step, if that was refused a lock and must wait. */
    @Nullable
    Footprint refused;

    /** Whether no step since has released that lock. */
    boolean blocked;

    Member(String name, ActorProcess process) {
        this.name = name;
        this.process = process;
    }

    boolean hasEnded() {
        return !(outcome instanceof Outcome.Running);
    }

    boolean canMove() {
        return !hasEnded() && !blocked;
    }

    Trouble trouble(Finding.Kind kind, String problem) {
        Throwable thrown = outcome instanceof Outcome.Threw threw ? threw.exception() : null;
        StringBuilder message = new StringBuilder(name + " " + problem);
        if (thrown != null) {
            message.append("\nIt threw ").append(thrown);
            Stream.of(thrown.getStackTrace())
                    .limit(8)
                    .forEach(frame -> message.append("\n    at ").append(frame));
        } else if (outcome instanceof Outcome.Returned returned) {
            message.append("\nIt returned ").append(returned.value());
        } else if (outcome instanceof Outcome.Exited exited) {
            message.append("\nIt exited with code ").append(exited.code());
        }
        message.append("\nIts last step: ").append(lastStep);
        String stderr = process.stderr().stripTrailing();
        if (!stderr.isEmpty()) {
            message.append("\nIts stderr:\n").append(stderr.indent(4).stripTrailing());
        }
        return new Trouble(kind, name, message.toString(), thrown);
    }
}
