package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Guard;
import java.util.List;

/**
 * A guard, and the search that was made without it.
 *
 * @param programs the names of the native programs that use it, as far as they are known
 * @param wasMet whether that search came to the guard at all, in its finding if it has one
 */
public record Guarded(Guard guard, List<String> actors, List<String> programs, Summary without, boolean wasMet) {
    public boolean isCaught() {
        Finding finding = without.finding();
        return wasMet
                && finding != null
                && without.repeats()
                && (finding.kind() == Finding.Kind.VIOLATION || finding.kind() == Finding.Kind.DEADLOCK);
    }

    public boolean isNotCaught() {
        return wasMet && without.exhausted();
    }
}
