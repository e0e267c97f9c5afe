package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.search.WrittenOrder;
import java.util.List;

/**
 * A warm JVM puts off a library's shutdown hook, since the library could not be used again after it. So the JVMs are
 * ended after a search, when the hook has all the work that any schedule has left to it, and it must take no step.
 */
final class LibraryHooks {
    private LibraryHooks() {}

    /** For a search that has run to its end. */
    static List<Gap> gaps(Runner runner, Trials trials) {
        Attempt latest = trials.latest();
        if (latest == null || !trials.tally.modelled().contains(Modelled.LIBRARY_HOOKS)) {
            return List.of();
        }
        // One actor after another, so that the steps of a hook shift no turns.
        List<String> actors = latest.trace().actors();
        Lens lens = Lens.plain(latest.lens().dialect());
        Attempt warm = runner.run(WrittenOrder.asFarAsItFits(List.of(), actors), lens);
        Attempt ended = runner.runEndingJvms(WrittenOrder.asFarAsItFits(List.of(), actors), lens);
        boolean idle = ended.end() != null
                && ended.gaps().stream().allMatch(gap -> gap.kind() == Gap.Kind.SHARED_OUTSIDE)
                && fileSteps(ended) <= fileSteps(warm);
        return idle
                ? List.of()
                : List.of(Gap.of(
                        Gap.Kind.UNMODELLED, "a library's shutdown hook uses the root, which cold() would race"));
    }

    private static long fileSteps(Attempt attempt) {
        return attempt.trace().steps().stream()
                .filter(step -> step.op() != Op.PAUSE && step.op() != Op.EXIT)
                .count();
    }
}
