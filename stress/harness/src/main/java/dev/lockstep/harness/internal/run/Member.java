package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a run knows of one actor. */
final class Member {
    final int index;
    final String name;
    final ActorProcess process;
    final Retries retries = new Retries();

    /** All that it has had, by their names within it. */
    final Map<String, Strand> strands = new HashMap<>();

    /** Those that are at a step, the oldest thread's first. */
    List<Strand> live = List.of();

    /** Those that its last step led to. */
    List<Strand> successors = List.of();

    Outcome outcome = new Outcome.Running();
    boolean faulted;
    boolean outcomeSeen;
    boolean diskIsFull;
    int notesSinceStep;
    List<String> lastNotes = List.of();
    String lastStep = "none";

    /** For how long it could have moved and did not. */
    long heldUp;

    /** Whether it read a clock or set a timer before its first step. */
    boolean startWasTimely;

    Member(int index, String name, ActorProcess process) {
        this.index = index;
        this.name = name;
        this.process = process;
    }

    boolean hasEnded() {
        return !(outcome instanceof Outcome.Running);
    }

    List<Strand> liveByName() {
        return live.size() < 2
                ? live
                : live.stream()
                        .sorted(Comparator.comparing(strand -> strand.name))
                        .toList();
    }

    boolean isBlocked() {
        for (Strand strand : live) {
            if (!strand.blocked) {
                return false;
            }
        }
        return !live.isEmpty();
    }

    /** Names one of its resources. */
    long part(String what) {
        return Footprint.key(index, what);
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
