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
 * @param strands for each step, the name of the strand that took it
 * @param sources for each step, the file and line that took it, or nothing
 * @param moves a turn for each step that the strategy chose, which a recovery's steps are not
 * @param dialect the oldest in which the moves mean what happened
 */
public record RecordedTrace(
        List<String> actors,
        List<Step> steps,
        List<String> strands,
        List<String> sources,
        List<Note> notes,
        List<Remark> remarks,
        List<Schedule.Turn> moves,
        Dialect dialect,
        List<LockSpan> locks,
        @Nullable Cut cut)
        implements Trace {
    @Override
    public String schedule() {
        return new Schedule(dialect, Schedule.joined(moves), cut).toString();
    }

    @Override
    public String toString() {
        return TraceTable.draw(this);
    }
}
