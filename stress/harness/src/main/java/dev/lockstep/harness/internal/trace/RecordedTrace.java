package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.footprint.LockSpan;
import java.util.List;

/**
 * The trace of a run up to some step.
 *
 * @param moves a turn for each step that the strategy chose, which a recovery's steps are not
 */
public record RecordedTrace(
        List<String> actors, List<Step> steps, List<Note> notes, List<Schedule.Turn> moves, List<LockSpan> locks)
        implements Trace {

    @Override
    public String schedule() {
        return Schedule.joining(moves).toString();
    }

    @Override
    public String toString() {
        return TraceTable.draw(this);
    }
}
