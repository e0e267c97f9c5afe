package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.trace.LockSpan;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The steps and notes of a run, with paths as a trace shows them. */
final class Journal {
    private final Path root;
    private final String prefix;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<Schedule.Turn> moves = new ArrayList<>();
    private int version = 1;
    private boolean unsorted;

    Journal(Path root) {
        this.root = root;
        prefix = root + "/";
    }

    int steps() {
        return steps.size();
    }

    Optional<Step> lastStep() {
        return steps.isEmpty() ? Optional.empty() : Optional.of(steps.get(steps.size() - 1));
    }

    void note(String actor, String text, int afterStep) {
        notes.add(new Note(actor, text, afterStep));
    }

    Step step(String actor, Operation operation, String result, Effect effect) {
        Step step = preview(actor, operation, result, effect);
        steps.add(step);
        return step;
    }

    Step preview(String actor, Operation operation, String result, Effect effect) {
        return new Step(
                steps.size() + 1,
                actor,
                operation.op(),
                shownPath(operation),
                relative(operation.target()),
                result,
                effect.changedDisk(),
                effect.outsideRoot());
    }

    /** Adds to the schedule, which names a dialect only once a step needs it. */
    void chose(Schedule.Turn move, Operation pending, Dialect spoken) {
        if (pending.version() <= spoken.version()) {
            moves.add(move);
            version = Math.max(version, pending.has(Flag.OPENS_ONLY) ? spoken.version() : pending.version());
        }
        unsorted |= spoken.unsorted();
    }

    String describe(Operation operation) {
        return preview("", operation, "", Effect.NONE).text();
    }

    private String shownPath(Operation operation) {
        return operation.op() == Op.PAUSE ? operation.path() : relative(operation.path());
    }

    private String relative(String path) {
        if (path.startsWith(prefix) && path.length() > prefix.length()) {
            return path.substring(prefix.length());
        }
        String relative = path.startsWith("/") ? root.relativize(Path.of(path)).toString() : path;
        return relative.isEmpty() && !path.isEmpty() ? "." : relative;
    }

    RecordedTrace trace(List<String> actors, List<LockSpan> locks) {
        return new RecordedTrace(
                actors,
                List.copyOf(steps),
                List.copyOf(notes),
                List.copyOf(moves),
                new Dialect(version, unsorted),
                locks);
    }
}
