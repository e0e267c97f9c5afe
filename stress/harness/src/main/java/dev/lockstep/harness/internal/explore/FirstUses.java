package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The steps that a library takes only until it has filled its caches. A warm JVM never takes them again, so a search
 * that has started again for their sake does not race them. That is a bound if they only looked or tried the file system
 * out, and otherwise a gap.
 */
final class FirstUses {
    private static final Set<Op> LOOKS = EnumSet.of(Op.STAT, Op.ACCESS, Op.READLINK);
    private static final Pattern NUMBER = Pattern.compile("[-0-9a-f]*[0-9][-0-9a-f]*");

    /** No other actor would come up with a name that has so many digits. */
    private static final int DIGITS_OF_A_PROBE = 8;

    /** A library may time the file system for some seconds, which never pass while steps take no time. */
    private static final int STEPS_BEFORE_HURRYING = 500;

    /** For each kind of step, the most that one schedule had: in the searches that were given up, and in this one. */
    private final Map<Kind, Long> before = new LinkedHashMap<>();

    private final Map<Kind, Long> since = new LinkedHashMap<>();
    private @Nullable String firstTrouble;
    private boolean watching;
    private boolean isFirstSchedule;
    private boolean hurried;

    private record Kind(String actor, String text, boolean harmless) {}

    /** Ends a search whose first schedule has been hurried, and so proves nothing. */
    static final class Hurried extends RuntimeException {
        Hurried() {
            super(null, null, false, false);
        }
    }

    /** Says that the schedules from now on are those of warm, traced JVMs. */
    void watch() {
        watching = true;
        isFirstSchedule = true;
    }

    boolean wantsToHurry(int steps) {
        boolean wants = isFirstSchedule && steps == STEPS_BEFORE_HURRYING;
        hurried |= wants;
        return wants;
    }

    void add(List<Step> schedule) {
        if (watching) {
            count(schedule);
        }
        boolean wasHurried = isFirstSchedule && hurried;
        isFirstSchedule = false;
        if (wasHurried) {
            setAside();
            throw new Hurried();
        }
    }

    private void count(List<Step> schedule) {
        Set<List<String>> probes = new HashSet<>();
        Map<Kind, Long> counts = new LinkedHashMap<>();
        for (Step step : schedule) {
            if (step.op() == Op.PAUSE && step.path().equals(Operation.START)) {
                continue;
            }
            List<String> use = List.of(step.actor(), step.path());
            if (step.op() == Op.CREATE
                    && step.path().chars().filter(Character::isDigit).count() >= DIGITS_OF_A_PROBE) {
                probes.add(use);
            }
            // A probe that is moved into place is data.
            boolean onlyTries = probes.contains(use) && step.target().isEmpty();
            boolean looks = LOOKS.contains(step.op());
            counts.merge(
                    new Kind(step.actor(), NUMBER.matcher(step.text()).replaceAll("#"), looks || onlyTries),
                    1L,
                    Long::sum);
        }
        counts.forEach((kind, count) -> since.merge(kind, count, Math::max));
    }

    void startAgain(String trouble) {
        firstTrouble = firstTrouble == null ? trouble : firstTrouble;
        setAside();
    }

    private void setAside() {
        since.forEach((kind, count) -> before.merge(kind, count, Math::max));
        since.clear();
    }

    private List<Kind> missed() {
        return before.entrySet().stream()
                .filter(kind -> kind.getValue() > since.getOrDefault(kind.getKey(), 0L))
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean wereLeftOut() {
        return !missed().isEmpty();
    }

    /** For a search that has run to its end. */
    List<Gap> gaps() {
        if (firstTrouble != null && missed().isEmpty()) {
            return List.of(Gap.of(Gap.Kind.UNMODELLED, "no library's cache explains an earlier try: " + firstTrouble));
        }
        return missed().stream()
                .filter(kind -> !kind.harmless())
                .limit(1)
                .map(kind -> new Gap(
                        Gap.Kind.UNMODELLED,
                        kind.actor(),
                        "it does " + kind.text() + " only the first time in a JVM, which cold() would race"))
                .toList();
    }
}
