package dev.lockstep.harness.internal.explore;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Invariant;
import dev.lockstep.harness.State;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.harness.internal.run.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares all that a search can end in with what brute force can: what each actor observed, the disk, any deadlock. */
final class Outcomes {
    private Outcomes() {}

    static void assertSameAsBruteForce(
            Exploration.Setup setup, List<Driver> actors, int bound, Consumer<PlanBuilder> faults) {
        List<Set<String>> outcomes = new ArrayList<>();
        for (boolean bruteForce : List.of(true, false)) {
            PlanBuilder plan = new PlanBuilder("proof");
            IntStream.range(0, actors.size()).forEach(index -> plan.actor("p" + index, actors.get(index)));
            plan.preemptions(bound);
            faults.accept(plan);
            if (bruteForce) {
                plan.bruteForce();
            }
            outcomes.add(of(plan, setup));
        }
        // Varying the times may go past a bound, and what it finds there is real too.
        assertThat(outcomes.get(1)).as("the outcomes of the reduction").containsAll(outcomes.get(0));
        if (bound == Plan.Search.UNBOUNDED) {
            assertThat(outcomes.get(0)).as("the outcomes of brute force").containsAll(outcomes.get(1));
        }
    }

    private static Set<String> of(PlanBuilder plan, Exploration.Setup setup) {
        Set<String> seen = new TreeSet<>();
        Summary summary = Explorer.search(
                plan.build((root, out, world) -> {
                    setup.prepare(root);
                    Invariant record = state -> seen.add(describe(state));
                    return new Plan.Checks(List.of(), List.of(new Check("record", record, () -> Sight.NOTHING)));
                }),
                Wording.progress("proof", line -> {}));
        if (summary.finding() != null) {
            assertThat(summary.finding().kind()).as("%s", summary.finding()).isEqualTo(Finding.Kind.DEADLOCK);
            return Set.of("deadlock");
        }
        assertThat(summary.gaps()).as("gaps").allMatch(gap -> gap.kind() == Gap.Kind.VACUOUS);
        return seen;
    }

    private static String describe(State state) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String actor : state.trace().actors()) {
            state.trace().notes().stream()
                    .filter(note -> note.actor().equals(actor))
                    .forEach(note -> text.append(note.text()).append(','));
            text.append(state.outcome(actor));
        }
        try (Stream<Path> paths = Files.walk(state.root())) {
            for (Path path : paths.sorted().toList()) {
                BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
                Object content = kind.isRegularFile()
                        ? kind.size() < 100 ? Files.readString(path) : kind.size()
                        : kind.isSymbolicLink() ? Files.readSymbolicLink(path).getFileName() : "/";
                text.append(state.root().relativize(path))
                        .append('=')
                        .append(content)
                        .append(' ');
            }
        }
        return text.toString().replaceAll("random[0-9]+", "random");
    }
}
