package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.fixtures.FreshSeeds;
import dev.lockstep.harness.fixtures.Saves;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.jvm.JvmDriver;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The states that cuts leave in a reduced search, against those of brute force, which cuts each order where it stands. */
@Tag("stress")
@AddLifecycleHook(FreshSeeds.class)
class PowerDependenceTest {
    private static final List<String> CHANGES = List.of(
            "append f 1",
            "append d/g 2",
            "create x",
            "create d/y",
            "delete f",
            "rename f d/g",
            "rename d/g x",
            "link f x");
    private static final List<String> SYNCS = List.of("sync f", "sync d/g", "sync .", "sync d", "look x");

    private static void assertSameAsBruteForce(PowerLoss model, int bound, String... programs) {
        Outcomes.assertSameAsBruteForce(
                root -> {
                    Files.createFile(root.resolve("f"));
                    Files.createFile(Files.createDirectory(root.resolve("d")).resolve("g"));
                },
                Stream.of(programs)
                        .map(words -> (Driver) new JvmDriver(new Saves(words), false))
                        .toList(),
                bound,
                plan -> plan.powerLoss(model));
    }

    @Provide
    Arbitrary<String> programs() {
        return Combinators.combine(Arbitraries.of(CHANGES), Arbitraries.of(SYNCS))
                .as((change, sync) -> change + ", " + sync + ", say done");
    }

    @Property(tries = 10, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void twoActors(@ForAll PowerLoss model, @ForAll("programs") String one, @ForAll("programs") String other) {
        assertSameAsBruteForce(model, Plan.Search.UNBOUNDED, one, other);
    }

    @Property(tries = 3, seed = "2", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void withinABound(@ForAll PowerLoss model, @ForAll("programs") String one, @ForAll("programs") String other) {
        assertSameAsBruteForce(model, 1, one, other);
    }

    @Example
    void changesThatCommuteAreCutBothWaysRound() {
        assertSameAsBruteForce(PowerLoss.POSIX, Plan.Search.UNBOUNDED, "create x, say x", "create d/y, say y");
    }

    @Example
    void aSyncRacesWithAnotherActorsWrite() {
        assertSameAsBruteForce(PowerLoss.POSIX, Plan.Search.UNBOUNDED, "append f 1, say written", "sync f, say synced");
    }

    @Example
    void onExt4TheOrderOfAnyTwoNamesMatters() {
        assertSameAsBruteForce(PowerLoss.EXT4, Plan.Search.UNBOUNDED, "create x, say x", "create d/y, say y");
    }
}
