package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.internal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An order of steps that a person can read and write: {@code prune*7 fork prune:kill fork*}.
 *
 * @param cut ends it, if there is one
 */
public record Schedule(
        Dialect dialect, List<Turn> turns, @Nullable Cut cut) {
    /** The length of a turn that lasts until the actor ends or blocks. */
    public static final int ALL = -1;

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.-]+");
    private static final String TIME = "[0-9]{1,11}m?s";
    private static final Pattern TURN = Pattern.compile(
            "(" + NAME + "(?:/[a-z0-9]+)?)" + "(?:(\\*)([1-9][0-9]{0,8})?|:((?i)kill(?:-early)?|full|stall(?:=" + TIME
                    + ")?|retry|EIO|ENOSPC|EACCES|EMFILE|ENOLCK))?");
    private static final Pattern STALL = Pattern.compile("(?i)@?stall=(" + TIME + ")");
    private static final String WITHOUT = "@without=";
    private static final List<Dialect.Option> WRITTEN = List.of(
            Dialect.Option.TRACED,
            Dialect.Option.UNSORTED,
            Dialect.Option.LATE,
            Dialect.Option.EXITS,
            Dialect.Option.TIMERS,
            Dialect.Option.OUTSIDE,
            Dialect.Option.FOLDERS,
            Dialect.Option.CLOSES,
            Dialect.Option.PIDS,
            Dialect.Option.UNFOLDED,
            Dialect.Option.POSIX,
            Dialect.Option.EXT4);

    /**
     * Consecutive steps of one task. A turn with any other move than a plain step is one step long.
     *
     * @param task an actor's name, and for any strand but its first a slash and that strand's
     */
    public record Turn(String task, int steps, Move move) {
        public String actor() {
            return task.split("/", 2)[0];
        }

        @Override
        public String toString() {
            if (!move.equals(Move.STEP)) {
                return task + ":" + move;
            }
            return steps == 1 ? task : task + "*" + (steps == ALL ? "" : steps);
        }
    }

    /** A schedule that names no version is of version 1. */
    public static Schedule parse(String text) {
        Dialect dialect = Dialect.FIRST;
        List<Turn> turns = new ArrayList<>();
        Cut cut = null;
        for (String word : text.strip().split("\\s+", -1)) {
            if (cut != null) {
                throw new IllegalArgumentException("Nothing can follow " + Cut.WORD + " in a schedule");
            } else if (word.toLowerCase(Locale.ROOT).startsWith(Cut.WORD)) {
                cut = Cut.parse(word);
            } else if (word.startsWith("@") && turns.isEmpty()) {
                dialect = amended(dialect, word);
            } else if (!word.isEmpty()) {
                turns.add(parseTurn(word));
            }
        }
        if (cut == null) {
            return new Schedule(dialect, turns, null);
        }
        // Version 1 had no cuts.
        return new Schedule(
                dialect.withVersion(Math.max(2, dialect.version()))
                        .withPowerLoss(dialect.powerLoss().orElse(PowerLoss.POSIX)),
                turns,
                cut);
    }

    private static Dialect amended(Dialect dialect, String word) {
        for (Dialect.Option option : WRITTEN) {
            if (word.equalsIgnoreCase(wordFor(option))) {
                return dialect.with(option);
            }
        }
        for (int version = 1; version <= Dialect.LATEST.version(); version++) {
            if (word.equals("@" + version)) {
                return dialect.withVersion(version);
            }
        }
        Matcher stall = STALL.matcher(word);
        if (stall.matches()) {
            return dialect.withStall(Duration.ofMillis(millisOf(stall.group(1))));
        }
        Optional<Guard> off = word.toLowerCase(Locale.ROOT).startsWith(WITHOUT) && dialect.off() == null
                ? Guard.parse(word.substring(WITHOUT.length()))
                : Optional.empty();
        if (off.isPresent()) {
            return dialect.withOff(off.get());
        }
        throw new IllegalArgumentException("Cannot read \"" + Terminal.oneLine(word)
                + "\" in the schedule: this release knows @1 to @" + Dialect.LATEST.version() + ", "
                + WRITTEN.stream().map(Schedule::wordFor).collect(Collectors.joining(", "))
                + ", @stall=10s and one @without=fsync:FILE");
    }

    private static long millisOf(String time) {
        return Long.parseLong(time.replaceAll("[^0-9]", ""))
                * (time.toLowerCase(Locale.ROOT).endsWith("ms") ? 1 : 1000);
    }

    static String spell(long millis) {
        return millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
    }

    private static String wordFor(Dialect.Option option) {
        return "@" + option.name().toLowerCase(Locale.ROOT);
    }

    private static Turn parseTurn(String word) {
        Matcher parts = TURN.matcher(word);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Cannot read \"" + Terminal.oneLine(word)
                    + "\" in the schedule: write actor, actor*7, actor*, actor:kill or actor:EIO");
        }
        String count = parts.group(3);
        String fault = parts.group(4);
        int steps = parts.group(2) == null ? 1 : count == null ? ALL : Integer.parseInt(count);
        return new Turn(parts.group(1), steps, fault == null ? Move.STEP : parseMove(fault));
    }

    private static Move parseMove(String word) {
        Matcher stall = STALL.matcher(word);
        if (stall.matches()) {
            return new Move.Stall(millisOf(stall.group(1)));
        }
        return Stream.of(Move.KILL, Move.EARLY_KILL, Move.FULL_DISK, Move.STALL, Move.RETRY)
                .filter(move -> move.toString().equalsIgnoreCase(word))
                .findFirst()
                .orElseGet(() -> new Move.Fail(IoError.valueOf(word.toUpperCase(Locale.ROOT))));
    }

    /** Joins turns of one step each. A turn of {@link #ALL} steps stands for an actor's last step. */
    public static List<Turn> joined(List<Turn> steps) {
        List<Turn> turns = new ArrayList<>();
        for (Turn step : steps) {
            Turn last = turns.isEmpty() ? null : turns.get(turns.size() - 1);
            if (last != null
                    && last.task().equals(step.task())
                    && last.move().equals(Move.STEP)
                    && step.move().equals(Move.STEP)) {
                turns.set(
                        turns.size() - 1,
                        new Turn(step.task(), step.steps() == ALL ? ALL : last.steps() + 1, Move.STEP));
            } else {
                turns.add(step);
            }
        }
        return turns;
    }

    /** Refuses a name that a schedule could not hold, or could not tell from another. */
    public static void checkActorName(String name, Collection<String> taken) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "An actor's name has only letters, digits, dots, hyphens and underscores, unlike \""
                            + Terminal.oneLine(name) + "\"");
        }
        if (taken.contains(name)) {
            throw new IllegalArgumentException("Two actors are named " + name);
        }
    }

    @Override
    public String toString() {
        return (dialect.version() == 1 ? "" : "@" + dialect.version() + " ")
                + WRITTEN.stream()
                        .filter(dialect::has)
                        .map(option -> wordFor(option) + " ")
                        .collect(Collectors.joining())
                + (dialect.version() == 1 || dialect.stall().equals(Dialect.USUAL_STALL)
                        ? ""
                        : "@stall=" + spell(dialect.stall().toMillis()) + " ")
                + (dialect.off() == null ? "" : WITHOUT + dialect.off().word() + " ")
                + Stream.concat(turns.stream(), Stream.ofNullable(cut))
                        .map(Object::toString)
                        .collect(Collectors.joining(" "));
    }
}
