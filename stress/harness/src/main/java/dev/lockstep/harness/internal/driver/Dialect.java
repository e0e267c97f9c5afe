package dev.lockstep.harness.internal.driver;

import dev.lockstep.harness.PowerLoss;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the steps of a schedule mean. A schedule begins with the words for it, such as {@code @2 @unsorted}.
 *
 * @param version the kinds of step that a schedule counts. A step of a later kind runs along with the one before it,
 *     as it did when the schedule was written.
 * @param stall how long an actor that could move may be held up, in all
 * @param off the guard that is turned off
 */
public record Dialect(
        int version,
        Set<Option> options,
        Duration stall,
        @Nullable Guard off) {
    public static final Duration USUAL_STALL = Duration.ofSeconds(30);
    public static final Dialect FIRST = new Dialect(1, Set.of(), USUAL_STALL, null);
    public static final Dialect LATEST = new Dialect(2, Set.of(), USUAL_STALL, null);

    /** A search takes up those that cost schedules only once it has seen the need. */
    public enum Option {
        /** JVM actors get a listing in the file system's own order. */
        UNSORTED,
        /** The start of a native actor is a step, so that it can read the clock late. */
        LATE,
        /** The end of each process is a step, since someone asks whether one lives. */
        EXITS,
        /** Timers that look like a runtime's own are choices too. */
        TIMERS,
        /** A native actor's changes to files outside the root are steps, since it shows when they happen. */
        OUTSIDE,
        /** Making or looking for a folder beside the root is a step, since two actors need the same one. */
        FOLDERS,
        /** Every close of a file that is open for writing is a step, since another actor makes such a file a program. */
        CLOSES,
        /** Processes get the same ids in every run. Only the command can arrange that. */
        PIDS,
        /** Every round of a retry loop is a choice, as brute force wants. */
        UNFOLDED,
        /** The disk can lose what any file system may. */
        POSIX,
        /** It can lose what ext4 may. */
        EXT4,
        /** JVM actors run under the native driver, and their steps are their system calls. */
        TRACED,
        /** A script says who moves, and so how long anyone waits. It is never written. */
        SCRIPTED
    }

    public Dialect {
        options = Set.copyOf(options);
        if (stall.isNegative() || stall.compareTo(Duration.ofDays(365)) > 0) {
            throw new IllegalArgumentException("A stall must be between zero and a year");
        }
        stall = Duration.ofMillis(stall.toMillis());
    }

    public boolean has(Option option) {
        return options.contains(option);
    }

    /** In version 1 a JVM actor reads a directory in the step that opens it. */
    public boolean listsAtOpen() {
        return version == 1;
    }

    /** Whether stalls are bounded and timers are choices. */
    public boolean isPaced() {
        return version > 1 && !has(Option.SCRIPTED);
    }

    /** Whether a JVM actor that has used a lock takes a step at every close, and not only at those that release one. */
    public boolean countsIdleCloses() {
        return !isPaced() || has(Option.CLOSES);
    }

    public boolean foldsLoops() {
        return isPaced() && !has(Option.UNFOLDED);
    }

    public Dialect with(Collection<Option> more) {
        Set<Option> all = new HashSet<>(options);
        all.addAll(more);
        return new Dialect(version, all, stall, off);
    }

    public Dialect with(Option option) {
        return with(Set.of(option));
    }

    public Dialect without(Option option) {
        if (!has(option)) {
            return this;
        }
        return new Dialect(
                version, options.stream().filter(other -> other != option).collect(Collectors.toSet()), stall, off);
    }

    public Optional<PowerLoss> powerLoss() {
        return has(Option.EXT4)
                ? Optional.of(PowerLoss.EXT4)
                : Optional.of(PowerLoss.POSIX).filter(model -> has(Option.POSIX));
    }

    public Dialect withPowerLoss(PowerLoss model) {
        return withoutPowerLoss().with(model == PowerLoss.EXT4 ? Option.EXT4 : Option.POSIX);
    }

    public Dialect withoutPowerLoss() {
        return without(Option.POSIX).without(Option.EXT4);
    }

    public Dialect withVersion(int other) {
        return new Dialect(other, options, stall, off);
    }

    public Dialect withStall(Duration other) {
        return new Dialect(version, options, other, off);
    }

    public Dialect withOff(@Nullable Guard guard) {
        return new Dialect(version, options, stall, guard);
    }
}
