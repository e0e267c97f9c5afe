package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.trace.Account;
import dev.lockstep.harness.internal.trace.Caption;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.LockSpan;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Remark;
import dev.lockstep.harness.internal.trace.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The steps and notes of a run, with paths as a trace shows them. */
final class Journal {
    private final Path root;
    private final String prefix;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<Schedule.Turn> moves = new ArrayList<>();
    private final List<Remark> remarks = new ArrayList<>();
    private final List<Caption> captions = new ArrayList<>();
    private int version = 1;
    private boolean countedIdleClose;
    private boolean hadSortableListing;
    private @Nullable Cut cut;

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

    void takeBackNotes(String actor, int count) {
        int left = count;
        for (int index = notes.size() - 1; left > 0; index--) {
            if (notes.get(index).actor().equals(actor)) {
                notes.remove(index);
                left--;
            }
        }
    }

    void later(String actor, long nanos) {
        if (nanos >= TimeUnit.MILLISECONDS.toNanos(1)) {
            remarks.add(new Remark(actor, Remark.words(nanos) + " later", steps.size(), 0));
        }
    }

    /** Puts one line in the place of all that an actor has done after so many steps of the trace. */
    void fold(String actor, int kept, String text) {
        int hides = (int) steps.stream()
                .skip(kept)
                .filter(step -> step.actor().equals(actor))
                .count();
        remarks.removeIf(remark -> remark.actor().equals(actor) && remark.afterStep() >= kept && remark.hides() == 0);
        Remark last = remarks.stream()
                .filter(remark -> remark.actor().equals(actor))
                .reduce((one, other) -> other)
                .orElse(null);
        boolean goesOn = last != null
                && last.hides() > 0
                && steps.stream()
                        .limit(kept)
                        .skip(last.afterStep())
                        .noneMatch(step -> step.actor().equals(actor));
        if (last != null && goesOn) {
            remarks.remove(last);
            hides += last.hides();
        }
        remarks.add(new Remark(actor, text, steps.size(), hides));
    }

    Step step(Strand strand, Operation operation, String result, Effect effect) {
        captions.add(new Caption(
                strand.next.isTimer() ? strand.member.name : strand.fullName(),
                Verbs.of(operation, effect.found(), strand.glimpse),
                strand.glimpse.data(),
                strand.glimpse.program(),
                strand.source,
                strand.guard));
        Step step = preview(strand.member.name, operation, result, effect);
        steps.add(step);
        return step;
    }

    Step preview(String actor, Operation operation, String result, Effect effect) {
        return numbered(steps.size() + 1, actor, operation, result, effect);
    }

    Step asLast(String actor, Operation operation, String result, Effect effect) {
        return numbered(steps.size(), actor, operation, result, effect);
    }

    private Step numbered(int number, String actor, Operation operation, String result, Effect effect) {
        return new Step(
                number,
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
        hadSortableListing |= pending.has(Flag.SORTS);
        if (pending.version() <= spoken.version()) {
            moves.add(move);
            // Version 1 has no words for these.
            boolean isNewer = move.move().equals(Move.EARLY_KILL) || move.move().equals(Move.FULL_DISK);
            version = Math.max(version, isNewer ? spoken.version() : 1);
            version = Math.max(version, pending.has(Flag.OPENS_ONLY) ? spoken.version() : pending.version());
        }
    }

    /** Takes the numbers of the steps of which something is lost. */
    void cut(Cut taken, int[] lost, Dialect spoken) {
        cut = taken;
        version = spoken.version();
        for (int step : lost) {
            remarks.add(new Remark(steps.get(step - 1).actor(), Remark.LOST, step, 0));
        }
        lastStep().ifPresent(last -> remarks.add(new Remark(last.actor(), Remark.CUT, last.number(), 0)));
    }

    boolean hasCut() {
        return cut != null;
    }

    /** Says that the schedule has come to depend on strands or on the pace. */
    void needs(Dialect spoken) {
        version = Math.max(version, spoken.has(Dialect.Option.SCRIPTED) ? 1 : spoken.version());
    }

    /** Version 1 counts such a close, and version 2 only if it says so. */
    void metIdleClose(Dialect spoken) {
        if (spoken.countsIdleCloses()) {
            countedIdleClose = true;
        } else {
            needs(spoken);
        }
    }

    String describe(Operation operation) {
        return preview("", operation, "", Effect.NONE).text();
    }

    private String shownPath(Operation operation) {
        return operation.namesAFile() ? relative(operation.path()) : operation.path();
    }

    String relative(String path) {
        if (path.startsWith(prefix) && path.length() > prefix.length()) {
            return path.substring(prefix.length());
        }
        String relative = path.startsWith("/") ? root.relativize(Path.of(path)).toString() : path;
        return relative.isEmpty() && !path.isEmpty() ? "." : relative;
    }

    /** Leaves out the words that made no difference. */
    private Dialect written(Dialect spoken) {
        Dialect powered = hasCut() ? spoken : spoken.withoutPowerLoss();
        Dialect sorted = hadSortableListing ? powered : powered.without(Dialect.Option.UNSORTED);
        if (version == 1 && !spoken.has(Dialect.Option.TRACED)) {
            return sorted.without(Dialect.Option.UNFOLDED).withVersion(1);
        }
        return (countedIdleClose ? sorted.with(Dialect.Option.CLOSES) : sorted)
                .withVersion(Math.max(version, spoken.version()));
    }

    RecordedTrace trace(List<String> actors, Dialect spoken, List<LockSpan> locks) {
        return new RecordedTrace(
                actors,
                List.copyOf(steps),
                List.copyOf(captions),
                List.copyOf(notes),
                List.copyOf(remarks),
                List.copyOf(moves),
                written(spoken),
                locks,
                cut,
                Account.NONE);
    }
}
