package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.Causes;
import java.io.IOException;

/** Why an old session is kept, in Zero's words where Zero has them. */
final class Reasons {
    static final String OPEN = "open in another Zero process";
    static final String PARENT_OF_KEPT = "parent of a session that is kept";
    static final String UPDATED = "updated while pruning";
    static final String UNDATED = "its last update time could not be read";

    private Reasons() {}

    static String uncheckable(IOException cause) {
        return "its lease could not be checked: " + Causes.describe(cause);
    }

    static String possibleParent(String child) {
        return "may be the parent of " + child + ", whose metadata is lost";
    }

    static String malformed(String damage) {
        return "its metadata is malformed: " + damage;
    }
}
