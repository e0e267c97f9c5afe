package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.fixtures.FreshSeeds;
import dev.lockstep.harness.fixtures.Waits;
import dev.lockstep.harness.internal.ptrace.NativeActor;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The reductions for sleeps, retries, threads and maps against brute force, which folds no loop. */
@Tag("stress")
@AddLifecycleHook(FreshSeeds.class)
@AddLifecycleHook(NeedsPtrace.class)
class TimeDependenceTest {
    private static final List<String> IN_TIME = List.of(
            "append log 1",
            "sleep 1, append log 2",
            "sleep 20, look x, sleep 20, append log 3",
            "take 1 0, release",
            "take 1 0, sleep 1, release",
            "take 3 0.1, unless-waited",
            "take 4 0.1, release");

    private static final List<String> IN_THREADS = List.of(
            "append log 1",
            "take 1 0",
            "look x; enter; append log 2; leave",
            "look y; enter; release; leave",
            "sleep 1; append log 3");

    private static final List<String> IN_A_MAP = List.of("peek, poke, print", "peek, call, poke", "peek, print");

    private static void assertSameAsBruteForce(Stream<String> programs, int bound) {
        Outcomes.assertSameAsBruteForce(
                root -> Files.write(root.resolve("m"), new byte[64]),
                programs.map(words -> NativeActor.driver("exec " + Waits.command(words), Path.of("")))
                        .toList(),
                bound,
                plan -> {});
    }

    @Provide
    Arbitrary<List<String>> sleepers() {
        return Arbitraries.of(IN_TIME).list().ofSize(2);
    }

    @Provide
    Arbitrary<List<String>> threads() {
        return Arbitraries.of(IN_THREADS).list().ofSize(2);
    }

    @Provide
    Arbitrary<List<String>> mappers() {
        return Arbitraries.of(IN_A_MAP).list().ofSize(2);
    }

    @Property(tries = 5, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void sleepsAndRetries(@ForAll("sleepers") List<String> programs) {
        assertSameAsBruteForce(programs.stream(), 3);
    }

    @Example
    void aLoopThatIsFolded() {
        assertSameAsBruteForce(
                Stream.of("take 1 0, release", "take 4 0.1, release, unless-waited"), Plan.Search.UNBOUNDED);
    }

    @Property(tries = 4, seed = "2", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void twoThreads(@ForAll("threads") List<String> threads) {
        assertSameAsBruteForce(
                Stream.of("thread " + threads.get(0) + ", thread " + threads.get(1) + ", join"), Plan.Search.UNBOUNDED);
    }

    @Property(tries = 2, seed = "3", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void sharedMaps(@ForAll("mappers") List<String> programs) {
        assertSameAsBruteForce(programs.stream().map(words -> "map m, " + words), 2);
    }
}
