package dev.lockstep.harness;

import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.Summary;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a search tried, and what it found. */
public final class ExplorationResult {
    private final Plan plan;
    private final Summary summary;

    ExplorationResult(Plan plan, Summary summary) {
        this.plan = plan;
        this.summary = summary;
    }

    /** Returns how many schedules the search ran, without those that shrinking ran. */
    public long schedules() {
        return summary.schedules();
    }

    /** Returns whether every schedule within {@link #bound} was covered. A finding ends the search, so it is not. */
    public boolean exhausted() {
        return summary.finding() == null && summary.gaps().isEmpty();
    }

    /** Returns why the search is not exhaustive, a finding aside: a budget, or something that no step describes. */
    public List<String> gaps() {
        return summary.gaps();
    }

    /** Returns the preemption bound, the seed and the faults in words, or nothing if there are none. */
    public String bound() {
        return summary.bound();
    }

    /** Returns how long the search took. */
    public Duration elapsed() {
        return summary.elapsed();
    }

    /** Returns the first finding, shrunk. */
    public Optional<Finding> finding() {
        return Optional.ofNullable(summary.finding());
    }

    /**
     * Returns how many brute-force schedules the explored ones stand for: exact if the search was exhausted, else a
     * lower bound. It is there after {@link Exploration#countingOrders}.
     */
    public Optional<BigInteger> orders() {
        return Optional.ofNullable(summary.orders());
    }

    /** Returns the finding with its trace and how to replay it, or else one line on what was covered. */
    @Override
    public String toString() {
        Finding finding = summary.finding();
        if (finding != null) {
            boolean replayable = finding.kind() != Finding.Kind.NONDETERMINISM && finding.kind() != Finding.Kind.MISFIT;
            return finding + (replayable ? "\nReplay: -Dlockstep.replay='" + finding.schedule() + "'\n" : "");
        }
        return plan.name + ": no finding in " + schedules() + (schedules() == 1 ? " schedule, " : " schedules, ")
                + (exhausted() ? "exhausted" : "NOT exhausted: " + String.join("; ", gaps()))
                + (bound().isEmpty() ? "" : " (" + bound() + ")");
    }
}
