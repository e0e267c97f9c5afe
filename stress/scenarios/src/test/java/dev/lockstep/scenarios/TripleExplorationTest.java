package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.CHILD;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE_UNDER;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static dev.lockstep.scenarios.support.Use.Kind.RENAME;
import static dev.lockstep.scenarios.support.Use.Kind.RESUME;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Prune against two other processes on a three-deep lineage, under a preemption bound. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class TripleExplorationTest {
    static Stream<Arguments> opponents() {
        if (!Exploration.isDeep()) {
            return Stream.of(arguments(APPEND, "old", FORK, "parent"), arguments(RESUME, "old", CREATE_UNDER, "old"));
        }
        List<Use.Kind> kinds = List.of(APPEND, RENAME, FORK, CHILD, CREATE_UNDER, RESUME);
        return kinds.stream()
                .flatMap(first -> kinds.subList(kinds.indexOf(first), kinds.size()).stream()
                        .flatMap(second ->
                                Stream.of("old", "parent").map(target -> arguments(first, "old", second, target))));
    }

    @ParameterizedTest
    @MethodSource("opponents")
    void noOrderWithinTheBoundBreaksAGuarantee(
            Use.Kind first, String firstTarget, Use.Kind second, String secondTarget) {
        String name = "prune against %s of %s and %s of %s".formatted(first, firstTarget, second, secondTarget);
        Races.against(name.toLowerCase(Locale.ROOT).replace('_', '-'), Stores::threeDeep, Prune.REAL.inBatchesOf(2))
                .actor("first", first.of(firstTarget).labelled("one"))
                .actor("second", second.of(secondTarget).labelled("two"))
                .preemptions(Exploration.isDeep() ? 2 : 1)
                .verify();
    }
}
