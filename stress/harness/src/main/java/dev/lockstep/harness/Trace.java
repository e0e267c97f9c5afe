package dev.lockstep.harness;

import java.util.List;

/** What has happened so far. It does not change, and {@code toString} draws it with a column for each actor. */
public interface Trace {
    /** Returns the actors' names, in the order in which they were added. */
    List<String> actors();

    /** Returns every step, in order. */
    List<Step> steps();

    /** Returns every note, in order. */
    List<Note> notes();

    /** Returns the order of the steps in the notation that replays it, such as {@code prune*7 fork prune*}. */
    String schedule();

    /** Returns whether the actor has made that note. */
    default boolean noted(String actor, String text) {
        return notes().stream()
                .anyMatch(note -> note.actor().equals(actor) && note.text().equals(text));
    }
}
