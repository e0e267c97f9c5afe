package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Sensitivity;
import dev.lockstep.harness.internal.run.Wishes;
import dev.lockstep.harness.internal.trace.Move;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the schedules of one pass are run.
 *
 * @param watched the subjects that someone goes by, such as a file's times, whose steps conflict
 * @param thresholds the lengths of stall, in milliseconds, from which on someone behaves otherwise
 */
record Lens(Dialect dialect, Set<Long> watched, Set<Long> thresholds, Menu menu) {
    /** Begins a pass again, since a schedule has shown that the lens hides something. */
    static final class TooCoarse extends RuntimeException {
        final transient Lens finer;

        TooCoarse(Lens finer) {
            super(null, null, false, false);
            this.finer = finer;
        }
    }

    static Lens plain(Dialect dialect) {
        return new Lens(dialect, Set.of(), Set.of(), Menu.STEPS_ONLY);
    }

    Lens watching(Set<Long> more) {
        return new Lens(dialect, union(watched, more), thresholds, menu);
    }

    Lens withThreshold(long millis) {
        return new Lens(dialect, watched, union(thresholds, Set.of(millis)), menu);
    }

    private static Set<Long> union(Set<Long> one, Set<Long> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toUnmodifiableSet());
    }

    /** One stall for each span between two thresholds. The longest stands for the last span, if nobody needs the rest. */
    List<Move> stalls() {
        return Stream.concat(
                        Stream.of(Move.STALL),
                        thresholds.stream()
                                .sorted(Comparator.reverseOrder())
                                .skip(watched.contains(Sensitivity.TO_WHAT_IS_LEFT) ? 0 : 1)
                                .map(Move.Stall::new))
                .toList();
    }

    Lens speaking(Dialect other) {
        return new Lens(other, watched, thresholds, menu);
    }

    Lens granting(Wishes wishes) {
        return speaking(dialect.with(wishes.options())).watching(wishes.subjects());
    }

    Lens offering(Menu other) {
        return new Lens(dialect, watched, thresholds, other);
    }

    /** Is the same on every machine. It leaves out the menu. */
    long digest() {
        long options = dialect.options().stream()
                .mapToLong(option -> Footprint.key(0, option.name()))
                .sum();
        return Stream.concat(watched.stream(), thresholds.stream())
                        .mapToLong(each -> Footprint.key(each, 1))
                        .sum()
                + options;
    }

    void giveWayTo(Lens finer) {
        if (!finer.equals(this)) {
            throw new TooCoarse(finer);
        }
    }
}
