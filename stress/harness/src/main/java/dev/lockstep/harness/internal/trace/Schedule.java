package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An order of steps that a person can read and write: {@code prune*7 fork prune:kill fork*}. */
public record Schedule(Dialect dialect, List<Turn> turns) {
    /** The length of a turn that lasts until the actor ends or blocks. */
    public static final int ALL = -1;

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.-]+");
    private static final Pattern TURN =
            Pattern.compile("(" + NAME + ")(?:(\\*)([1-9][0-9]{0,8})?|:((?i)kill|EIO|ENOSPC|EACCES|EMFILE|ENOLCK))?");
    private static final String UNSORTED = "@unsorted";

    /** Consecutive steps of one actor. A turn with a fault is one step long. */
    public record Turn(String actor, int steps, Move move) {
        @Override
        public String toString() {
            if (Move.isFault(move)) {
                return actor + ":" + move;
            }
            return steps == 1 ? actor : actor + "*" + (steps == ALL ? "" : steps);
        }
    }

    /** A schedule that names no version is of version 1. */
    public static Schedule parse(String text) {
        Dialect dialect = Dialect.FIRST;
        List<Turn> turns = new ArrayList<>();
        for (String word : text.strip().split("\\s+", -1)) {
            if (word.startsWith("@") && turns.isEmpty()) {
                dialect = amended(dialect, word);
            } else if (!word.isEmpty()) {
                turns.add(parseTurn(word));
            }
        }
        return new Schedule(dialect, turns);
    }

    private static Dialect amended(Dialect dialect, String word) {
        if (word.equalsIgnoreCase(UNSORTED)) {
            return dialect.withoutSorting();
        }
        for (int version = 1; version <= Dialect.LATEST.version(); version++) {
            if (word.equals("@" + version)) {
                return new Dialect(version, dialect.unsorted());
            }
        }
        throw new IllegalArgumentException("Cannot read \"" + Terminal.oneLine(word)
                + "\" in the schedule: this release knows @1 to @" + Dialect.LATEST.version() + " and " + UNSORTED);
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
        return new Turn(parts.group(1), steps, fault == null ? Move.STEP : parseFault(fault));
    }

    private static Move parseFault(String word) {
        return word.equalsIgnoreCase("kill")
                ? Move.KILL
                : new Move.Fail(IoError.valueOf(word.toUpperCase(Locale.ROOT)));
    }

    /** Joins turns of one step each. A turn of {@link #ALL} steps stands for an actor's last step. */
    public static Schedule joining(Dialect dialect, List<Turn> steps) {
        List<Turn> turns = new ArrayList<>();
        for (Turn step : steps) {
            Turn last = turns.isEmpty() ? null : turns.get(turns.size() - 1);
            if (last != null
                    && last.actor().equals(step.actor())
                    && !Move.isFault(last.move())
                    && !Move.isFault(step.move())) {
                turns.set(
                        turns.size() - 1,
                        new Turn(step.actor(), step.steps() == ALL ? ALL : last.steps() + 1, Move.STEP));
            } else {
                turns.add(step);
            }
        }
        return new Schedule(dialect, turns);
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
                + (dialect.unsorted() ? UNSORTED + " " : "")
                + turns.stream().map(Turn::toString).collect(Collectors.joining(" "));
    }
}
