package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.StartAgain;
import java.util.function.Function;

/** Starts a search again, within its budget, if its JVM actors have to be traced or their libraries to settle. */
final class Restarts {
    /** A library may fill a cache in any schedule that first leads it down some path. */
    private static final int MOST_FOR_CACHES = 8;

    private Restarts() {}

    /** The function searches once. */
    static Summary search(Plan plan, Runner runner, Progress progress, Function<Dialect, Summary> search) {
        Dialect dialect = plan.search().dialect();
        if (!dialect.has(Dialect.Option.TRACED)) {
            try {
                runner.allowStartingAgain(true);
                return search.apply(dialect);
            } catch (StartAgain again) {
                runner.allowStartingAgain(false);
                if (!again.traced()) {
                    return search.apply(dialect);
                }
                progress.tracing(String.valueOf(again.getMessage()));
            }
        }
        return traced(plan, runner, dialect.with(Dialect.Option.TRACED), search);
    }

    private static Summary traced(Plan plan, Runner runner, Dialect dialect, Function<Dialect, Summary> search) {
        if (plan.options().cold()) {
            return search.apply(dialect);
        }
        runner.firstUses.watch();
        Summary summary;
        try {
            summary = search.apply(dialect);
        } catch (FirstUses.Hurried first) {
            summary = search.apply(dialect);
        }
        for (int restarts = 0; restarts < MOST_FOR_CACHES; restarts++) {
            Finding finding = summary.finding();
            if (finding == null || finding.kind() != Finding.Kind.NONDETERMINISM) {
                break;
            }
            runner.firstUses.startAgain(finding.message());
            summary = search.apply(dialect);
        }
        return summary;
    }
}
