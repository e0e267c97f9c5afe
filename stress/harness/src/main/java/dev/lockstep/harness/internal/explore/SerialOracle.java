package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.run.Ending;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Dpor;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges an end by what the actors leave when they run one after another, as Lincheck does for data structures. An
 * actor that failed may be left out. Each serial order is run when it is first needed.
 */
final class SerialOracle {
    private static final String SUBJECT = "serial order";
    private static final int MOST_ACTORS = 5;
    private static final int MOST_SCHEDULES_OF_AN_ORDER = 200;
    private static final int MOST_LINES = 8;

    private final Serially serially;
    private final Map<List<String>, Set<Observation>> outcomes = new LinkedHashMap<>();

    /** Starts each actor only once the one before it has ended. */
    interface Serially {
        Attempt run(List<String> order, Strategy strategy, Lens lens, boolean offBeat);
    }

    /** A serial run was given up, so the end cannot be judged. */
    private static final class Unfinished extends RuntimeException {
        final transient List<Gap> gaps;

        Unfinished(List<Gap> gaps) {
            super(null, null, false, false);
            this.gaps = gaps;
        }
    }

    SerialOracle(Serially serially) {
        this.serially = serially;
    }

    Attempt judge(Attempt attempt, Observation seen, List<String> actors, UnaryOperator<Trouble> explained) {
        if (actors.size() > MOST_ACTORS) {
            throw new IllegalArgumentException(
                    "Serial orders judge at most " + MOST_ACTORS + " actors. Write a check.");
        }
        Set<String> failed = attempt.endings().stream()
                .filter(ending -> !ending.succeeded())
                .map(Ending::actor)
                .collect(Collectors.toSet());
        List<List<String>> orders = new ArrayList<>();
        addOrders(List.of(), actors, failed, orders);
        Lens lens = attempt.lens()
                .offering(Menu.STEPS_ONLY)
                .speaking(attempt.lens().dialect().withoutPowerLoss().withOff(null));
        try {
            if (orders.stream().anyMatch(order -> outcomesOf(order, lens).contains(seen))) {
                return attempt;
            }
            return attempt.failingWith(explained.apply(violation(seen, orders, lens)));
        } catch (Trouble noOracle) {
            return attempt.failingWith(noOracle);
        } catch (Unfinished unfinished) {
            return attempt.givenUp(unfinished.gaps);
        }
    }

    /** The longest come first. */
    private static void addOrders(
            List<String> begun, List<String> left, Set<String> failed, List<List<String>> orders) {
        for (String next : left) {
            addOrders(
                    Stream.concat(begun.stream(), Stream.of(next)).toList(),
                    left.stream().filter(actor -> !actor.equals(next)).toList(),
                    failed,
                    orders);
        }
        if (failed.containsAll(left)) {
            orders.add(begun);
        }
    }

    /** An actor with threads may have several outcomes by itself. An order that does not end has none. */
    private Set<Observation> outcomesOf(List<String> order, Lens lens) {
        Set<Observation> known = outcomes.get(order);
        if (known != null) {
            return known;
        }
        Set<Observation> found = new LinkedHashSet<>();
        var search = new Dpor();
        for (int count = 0; search.nextSchedule(); count++) {
            if (count == MOST_SCHEDULES_OF_AN_ORDER) {
                throw new Unfinished(List.of(Gap.of(
                        Gap.Kind.UNMODELLED,
                        words(order) + " has over " + count + " schedules by itself. Write a check")));
            }
            Attempt attempt = serially.run(order, search, lens, false);
            Observation seen = observed(attempt);
            if (seen != null && found.add(seen) && count == 0) {
                requireTheSame(order, seen, observed(serially.run(order, attempt.again(), lens, true)));
            }
        }
        outcomes.put(order, found);
        return found;
    }

    private static @Nullable Observation observed(Attempt attempt) {
        if (attempt.end() == null && attempt.trouble() == null) {
            throw new Unfinished(attempt.gaps());
        }
        return attempt.end() == null ? null : attempt.end().observation();
    }

    private static void requireTheSame(List<String> order, Observation first, @Nullable Observation second) {
        if (second != null && !first.equals(second)) {
            throw noOracle("two runs of " + words(order) + " differ already:" + listed(first.differencesFrom(second))
                    + "\nSay what matters with --observe, or leave those paths out with --ignore.");
        }
    }

    private static Trouble noOracle(String why) {
        return new Trouble(Finding.Kind.NONDETERMINISM, SUBJECT, "Serial runs cannot judge this, since " + why, null);
    }

    private Trouble violation(Observation seen, List<List<String>> orders, Lens lens) {
        Map.Entry<List<String>, Observation> nearest = orders.stream()
                .flatMap(order -> outcomesOf(order, lens).stream().map(outcome -> Map.entry(order, outcome)))
                .min(Comparator.comparingInt(
                        serial -> seen.differencesFrom(serial.getValue()).size()))
                .orElseThrow(() -> noOracle("in no order do the actors end one after another. Write a check."));
        List<String> names = seen.namesThatDifferFrom(nearest.getValue());
        return new Trouble(
                Finding.Kind.VIOLATION,
                SUBJECT,
                "Violated: no serial order leaves "
                        + Terminal.oneLine(names.stream().limit(MOST_LINES).collect(Collectors.joining(" and "))
                                + (names.size() > MOST_LINES ? " and " + (names.size() - MOST_LINES) + " more" : ""))
                        + " like this\nThe nearest is " + words(nearest.getKey()) + ":"
                        + listed(seen.differencesFrom(nearest.getValue())),
                null);
    }

    private static String words(List<String> order) {
        return order.isEmpty()
                ? "the set-up alone"
                : String.join(" then ", order) + (order.size() == 1 ? " alone" : "");
    }

    private static String listed(List<String> lines) {
        return lines.stream().limit(MOST_LINES).map(line -> "\n  " + line).collect(Collectors.joining())
                + (lines.size() > MOST_LINES ? "\n  (and " + (lines.size() - MOST_LINES) + " more)" : "");
    }
}
