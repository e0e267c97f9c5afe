package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.EventLog;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The three ways to read a session's events. */
final class Reads {
    private final Leases leases;

    Reads(Leases leases) {
        this.leases = leases;
    }

    static List<Event> raw(SessionDirectory directory) throws IOException {
        List<Event> events = directory.exists() ? new EventLog(directory.events()).read() : null;
        return events == null ? List.of() : events;
    }

    List<Event> rehydrated(SessionDirectory directory) throws IOException {
        try (Leases.Hold hold = leases.takeUnlessBusy(directory)) {
            if (hold.outcome() == Leases.Outcome.GONE || !directory.hasMetadata()) {
                hold.giveBack();
                return List.of();
            }
            return Compaction.apply(raw(directory));
        }
    }

    Continuation continuation(SessionDirectory directory) throws IOException {
        try (Leases.Hold hold = leases.require(directory)) {
            Session session = metadataOfHeld(directory);
            List<Event> log = wholeLog(directory, session);
            List<String> warnings = new ArrayList<>();
            if (log.size() < session.eventCount()) {
                warnings.add(directory.events() + " has " + log.size() + " of " + session.eventCount() + " events");
            }
            try {
                return new Continuation(session, Compaction.apply(log), warnings);
            } catch (BadCompactionException e) {
                warnings.add(e.getMessage() + "; using the raw history");
                return new Continuation(session, log, warnings);
            }
        }
    }

    static Session metadataOfHeld(SessionDirectory directory) throws IOException {
        Session session = MetadataFile.read(directory);
        if (session == null) {
            throw SessionRefusedException.removed(directory.id());
        }
        return session;
    }

    /** Reads the log, and never lets a lost one pass for an empty history. */
    static List<Event> wholeLog(SessionDirectory directory, Session session) throws IOException {
        List<Event> events = new EventLog(directory.events()).read();
        if (events == null && session.eventCount() > 0) {
            throw new MalformedFileException(directory.events(), "missing, although the session has events");
        }
        return events == null ? List.of() : events;
    }
}
