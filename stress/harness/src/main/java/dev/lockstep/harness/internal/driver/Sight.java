package dev.lockstep.harness.internal.driver;

import java.util.function.Predicate;

/** The files whose times, and the directories whose listings, a check may have seen, by {@code device:inode}. */
public record Sight(Predicate<String> timesOf, Predicate<String> listingOf) {
    public static final Sight NOTHING = new Sight(file -> false, directory -> false);

    /** For a check that cannot be watched. */
    public static final Sight EVERYTHING = new Sight(file -> true, directory -> true);
}
