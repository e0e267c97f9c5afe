package dev.lockstep.sessions.zot;

import java.util.List;

/**
 * What a scan of zot's store found.
 *
 * @param stale the working directories that are gone, sorted
 * @param warnings what is preserved because it could not be judged, each with the cause
 */
public record Scan(List<StaleDirectory> stale, List<String> warnings) {
    /** Copies the lists. */
    public Scan {
        stale = List.copyOf(stale);
        warnings = List.copyOf(warnings);
    }
}
