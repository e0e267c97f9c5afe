package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Picks from a long trace the steps that can explain a race. Real programs look at hundreds of files in passing. */
public final class Excerpt {
    /** For output that goes to no terminal. */
    public static final int USUAL_WIDTH = 160;

    private static final int SHORT_ENOUGH = 100;
    private static final Set<Op> LOCKS = EnumSet.of(Op.LOCK_SHARED, Op.LOCK_EXCLUSIVE, Op.UNLOCK, Op.CLOSE);

    private final List<Step> steps;
    private final Map<String, Set<String>> changersByPath = new HashMap<>();

    private Excerpt(List<Step> steps) {
        this.steps = steps;
        for (Step step : steps) {
            if (step.changedDisk()) {
                changersByPath
                        .computeIfAbsent(step.path(), path -> new HashSet<>())
                        .add(step.actor());
                changersByPath
                        .computeIfAbsent(step.target(), path -> new HashSet<>())
                        .add(step.actor());
            }
        }
    }

    /**
     * Draws a trace with all that a finding says around it.
     *
     * @param whole names what has every step
     */
    public static String draw(Trace trace, String whole, int width) {
        if (!(trace instanceof RecordedTrace recorded)) {
            return trace.toString();
        }
        var excerpt = new Excerpt(trace.steps());
        Predicate<Step> shown =
                step -> excerpt.shows(step) || recorded.account().marks(step);
        long hidden = trace.steps().stream().filter(shown.negate()).count();
        Clash clash = recorded.account().clash();
        return (clash == null ? "" : "The race (*): " + clash.sentence() + ".\n\n")
                + TraceTable.draw(
                        recorded, shown, rows -> Rows.folded(recorded, rows, excerpt::meetsAnothersChange), width)
                + (hidden == 0
                        ? ""
                        : "(" + hidden + " steps that changed nothing are left out; " + whole + " has them all)\n")
                + recorded.account().endings().stream()
                        .map(line -> TraceTable.fitted(line, width) + "\n")
                        .collect(Collectors.joining(
                                "", recorded.account().endings().isEmpty() ? "" : "\n", ""));
    }

    private boolean shows(Step step) {
        return steps.size() <= SHORT_ENOUGH
                || step.changedDisk()
                || LOCKS.contains(step.op())
                || !(step.succeeded()
                        || step.result().equals("ENOENT")
                        || step.result().equals("EINVAL"))
                || beginsOrEndsATurn(step)
                || meetsAnothersChange(step);
    }

    private boolean meetsAnothersChange(Step step) {
        return changersByPath.getOrDefault(step.path(), Set.of()).stream()
                .anyMatch(actor -> !actor.equals(step.actor()));
    }

    private boolean beginsOrEndsATurn(Step step) {
        int index = step.number() - 1;
        return index == 0
                || index == steps.size() - 1
                || !steps.get(index - 1).actor().equals(step.actor())
                || !steps.get(index + 1).actor().equals(step.actor());
    }
}
