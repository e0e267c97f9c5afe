package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Wishes;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the schedules of one pass are run.
 *
 * @param watched the subjects that someone goes by, such as a file's times, whose steps conflict
 */
record Lens(Dialect dialect, Set<Long> watched, Menu menu) {
    /** Begins a pass again, since a schedule has shown that the lens hides something. */
    static final class TooCoarse extends RuntimeException {
        final transient Lens finer;

        TooCoarse(Lens finer) {
            super(null, null, false, false);
            this.finer = finer;
        }
    }

    static Lens plain(Dialect dialect) {
        return new Lens(dialect, Set.of(), Menu.STEPS_ONLY);
    }

    Lens watching(Set<Long> more) {
        return new Lens(
                dialect, Stream.concat(watched.stream(), more.stream()).collect(Collectors.toUnmodifiableSet()), menu);
    }

    Lens speaking(Dialect other) {
        return new Lens(other, watched, menu);
    }

    Lens granting(Wishes wishes) {
        return speaking(dialect.with(wishes.options())).watching(wishes.subjects());
    }

    Lens offering(Menu other) {
        return new Lens(dialect, watched, other);
    }

    void giveWayTo(Lens finer) {
        if (!finer.equals(this)) {
            throw new TooCoarse(finer);
        }
    }
}
