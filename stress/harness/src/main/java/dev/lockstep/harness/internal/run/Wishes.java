package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Dialect;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** What a run has seen that its search does not yet cover. */
public final class Wishes {
    final Set<Long> subjects = new HashSet<>();
    final Set<Dialect.Option> options = EnumSet.noneOf(Dialect.Option.class);

    /** The subjects to watch, so that the steps on them conflict. */
    public Set<Long> subjects() {
        return subjects;
    }

    public Set<Dialect.Option> options() {
        return options;
    }
}
