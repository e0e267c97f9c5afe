package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.Continuation;
import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.internal.conversation.Message;

/** A session's history as a person reads it. */
record Transcript(Terminal terminal) {

    /** Prints the id on a line of its own, for scripts, and then the history. */
    void show(Continuation opened) {
        opened.warnings().forEach(terminal::warn);
        terminal.line(opened.session().id());
        opened.history().forEach(this::show);
    }

    void show(Event event) {
        Message.in(event).ifPresentOrElse(this::show, () -> terminal.line("[" + event.type() + "]"));
    }

    private void show(Message message) {
        // Later lines are indented, so that none can pass for another speaker's.
        String margin = message.role() + ": ";
        for (String line : message.text().lines().toList()) {
            terminal.line(margin + line);
            margin = "  ";
        }
    }
}
