package dev.lockstep.harness;

import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.results.GuardTable;
import dev.lockstep.harness.internal.results.Wording;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a search tried, and what it found. */
public final class ExplorationResult {

    private final Summary summary;

    ExplorationResult(Summary summary) {
        this.summary = summary;
    }

    /** Returns how many schedules the search ran, without its repeats, reorderings and shrinking. */
    public long schedules() {
        return summary.schedules();
    }

    /** Returns whether every schedule within {@link #bound} was covered. A finding ends the search, so it is not. */
    public boolean exhausted() {
        return summary.exhausted();
    }

    /** Returns why the search is not exhaustive, a finding aside: a budget, or something that no step describes. */
    public List<String> gaps() {
        return Wording.gaps(summary);
    }

    /** Returns in words the limits within which the result holds, or nothing if there are none. */
    public String bound() {
        return Wording.bound(summary);
    }

    /** Returns, for each actor, in how many schedules it ended in each way, such as "returned" or "exit 1". */
    public Map<String, Map<String, Long>> endings() {
        return Collections.unmodifiableMap(summary.endings());
    }

    /** Returns how long the search took. */
    public Duration elapsed() {
        return summary.elapsed();
    }

    /** Returns the first finding, shrunk. */
    public Optional<Finding> finding() {
        return Wording.finding(summary);
    }

    /**
     * Returns how many brute-force schedules the explored ones stand for: exact if the search was exhausted, else a
     * lower bound. It is there after {@link Exploration#countingOrders}.
     */
    public Optional<BigInteger> orders() {
        return Optional.ofNullable(summary.orders());
    }

    /** Returns what became of each guard, after {@link Exploration#weaken} and a search that found nothing. */
    public List<GuardResult> guards() {
        return GuardTable.results(summary);
    }

    String guardTable() {
        return GuardTable.text(summary, schedule -> "-Dlockstep.replay='" + schedule + "'");
    }

    String whyNoPass() {
        return summary.guards().isEmpty()
                ? this
                        + "\nAn order that was not tried may still fail. Raise the budget, set a preemption bound, or call acceptUnfinished()."
                : toString();
    }

    /** Returns the finding with its trace and how to replay it, or else one line on what was covered. */
    @Override
    public String toString() {
        Finding finding = finding().orElse(null);
        if (finding != null) {
            boolean replayable = finding.kind() != Finding.Kind.NONDETERMINISM && finding.kind() != Finding.Kind.MISFIT;
            return finding + (replayable ? "\nReplay: -Dlockstep.replay='" + finding.schedule() + "'\n" : "");
        }
        return Wording.coverage(summary)
                + Wording.advice(summary, bound -> "preemptions(" + bound + ")", "a longer timeBudget")
                        .map(line -> "\n" + line)
                        .orElse("")
                + guardTable();
    }
}
