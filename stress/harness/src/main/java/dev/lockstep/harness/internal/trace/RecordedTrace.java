package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.driver.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The trace of a run up to some step.
 *
 * @param captions one for each step
 * @param moves a turn for each step that the strategy chose, which a recovery's steps are not
 * @param dialect the oldest in which the moves mean what happened
 */
public record RecordedTrace(
        List<String> actors,
        List<Step> steps,
        List<Caption> captions,
        List<Note> notes,
        List<Remark> remarks,
        List<Schedule.Turn> moves,
        Dialect dialect,
        List<LockSpan> locks,
        @Nullable Cut cut,
        Account account)
        implements Trace {
    @Override
    public String schedule() {
        return new Schedule(dialect, Schedule.joined(moves), cut).toString();
    }

    @Override
    public String toString() {
        return TraceTable.draw(this);
    }

    public RecordedTrace with(Account told) {
        return new RecordedTrace(actors, steps, captions, notes, remarks, moves, dialect, locks, cut, told);
    }

    public Caption captionOf(Step step) {
        return captions.get(step.number() - 1);
    }

    /** The step under its true name. */
    public String textOf(Step step) {
        return captionOf(step).text(step);
    }
}
