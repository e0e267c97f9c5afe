package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.harness.fixtures.FreshSeeds;
import dev.lockstep.harness.internal.ptrace.NativeActor;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

/** The reduction against brute force under the native driver, on random programs of system calls. */
@Tag("stress")
@AddLifecycleHook(FreshSeeds.class)
@AddLifecycleHook(NeedsPtrace.class)
class NativeDependenceTest {
    private static final List<List<String>> GROUPS = List.of(
            List.of(
                    "create d/y, stat d",
                    "mkdir d/y, rmdir e",
                    "unlink d/x, rmdir d",
                    "rename d e, stat e/x",
                    "swap d e, create d/x",
                    "open d, list",
                    "chmod d, stat to-d/x",
                    "rename d/x e/x, open e, list"),
            List.of(
                    "edit f, write more",
                    "overwrite hard, write new",
                    "open f, read",
                    "truncate f, stat hard",
                    "edit hard, allocate",
                    "rename d/x f, stat hard",
                    "link f g, unlink hard",
                    "truncate $LOCKSTEP_OUT/alias, stat f",
                    "rename f $LOCKSTEP_OUT/gone$$, unlink $LOCKSTEP_OUT/gone$$",
                    "nameless ., name-it g, write late"),
            List.of(
                    "open f, try-lock",
                    "open hard, try-share, close",
                    "open f, lock, unlock",
                    "edit f, try-byte 0",
                    "edit f, try-byte 1, try-byte 0",
                    "edit hard, try-ofd 0",
                    "edit f, share-byte 0, lock-byte 0",
                    "edit $LOCKSTEP_OUT/own$$, lock, rename $LOCKSTEP_OUT/own$$ f"),
            List.of(
                    "truncate f, written f, written d/x",
                    "truncate d/x, written f, written d/x",
                    "open f, read",
                    "was-read d/x, was-read f",
                    "mkdir e/y, written e, written f"));

    private static final List<String> ON_RECORDS = List.of(
            "update f, write-at 0a",
            "update hard, read-at 2, write-at 4b",
            "update f, seek 1, write c",
            "edit f, write-at 0d",
            "truncate f");

    private static void populate(Path root) throws IOException {
        Path file = Files.writeString(root.resolve("f"), "f");
        Files.createLink(root.resolve("hard"), file);
        Files.createLink(root.resolveSibling("out/alias"), file);
        Files.writeString(Files.createDirectory(root.resolve("d")).resolve("x"), "x");
        Files.createDirectory(root.resolve("e"));
        Files.createSymbolicLink(root.resolve("to-d"), Path.of("d"));
        StartingTimes.spread(root, "f", "d/x", "e");
    }

    @Provide
    Arbitrary<List<String>> pairs() {
        return Arbitraries.of(GROUPS)
                .flatMap(group -> Arbitraries.of(group).list().ofSize(2));
    }

    @Property(tries = 8, seed = "8", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void theReductionReachesExactlyTheOutcomesOfBruteForce(@ForAll("pairs") List<String> programs) {

        assertSameOutcomes(programs);
    }

    @Example
    void soItDoesForEveryPairThatWorksOnPartsOfAFile() {
        for (int first = 0; first < ON_RECORDS.size(); first++) {
            for (String second : ON_RECORDS.subList(first, ON_RECORDS.size())) {
                assertSameOutcomes(List.of(ON_RECORDS.get(first), second));
            }
        }
    }

    private static void assertSameOutcomes(List<String> programs) {
        Outcomes.assertSameAsBruteForce(
                NativeDependenceTest::populate,
                programs.stream()
                        .map(words -> NativeActor.driver("exec " + Calls.command(words), Path.of("")))
                        .toList(),
                Plan.Search.UNBOUNDED,
                plan -> {});
    }
}
