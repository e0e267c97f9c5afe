package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.driver.Modelled;
import java.util.List;

/** The trace as an end invariant gets it. It tells the run whether the invariant could go by the order in it. */
record WatchedTrace(Run run, Trace trace) implements Trace {
    @Override
    public List<String> actors() {
        return trace.actors();
    }

    @Override
    public List<Step> steps() {
        if (run.members.size() > 1) {
            run.modelled.add(Modelled.STEP_ORDER);
        }
        return trace.steps();
    }

    @Override
    public List<Note> notes() {
        run.footprints().marks().showNotes();
        return trace.notes();
    }

    @Override
    public boolean noted(String actor, String text) {
        return trace.noted(actor, text);
    }

    @Override
    public String schedule() {
        return trace.schedule();
    }

    @Override
    public String toString() {
        return trace.toString();
    }
}
