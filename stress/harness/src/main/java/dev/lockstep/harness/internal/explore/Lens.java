package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.run.Menu;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the schedules of one pass are run.
 *
 * @param watched the subjects of the marks that someone goes by, whose steps conflict
 */
record Lens(Dialect dialect, Set<Long> watched, Menu menu) {
    static final Lens PLAIN = new Lens(Dialect.LATEST, Set.of(), Menu.STEPS_ONLY);

    Lens watching(Set<Long> more) {
        return new Lens(
                dialect, Stream.concat(watched.stream(), more.stream()).collect(Collectors.toUnmodifiableSet()), menu);
    }

    Lens withoutSorting() {
        return new Lens(dialect.withoutSorting(), watched, menu);
    }

    Lens offering(Menu other) {
        return new Lens(dialect, watched, other);
    }
}
