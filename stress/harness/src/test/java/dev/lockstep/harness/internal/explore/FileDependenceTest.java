package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.fixtures.FreshSeeds;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.jvm.JvmDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The reductions against brute force on real files and real locks. */
@AddLifecycleHook(FreshSeeds.class)
class FileDependenceTest {
    private static final Function<FileScript, Driver> INLINE =
            script -> launch -> new InlineActor(script, launch.root());
    private static final Function<FileScript, Driver> IN_A_WORKER = script -> new JvmDriver(script, false);

    // Each of these succeeds on the starting files. Lines chosen freely would mostly fail, and prove little.
    private static final List<String> ON_DIRECTORIES = List.of(
            "CREATE_NEW dir/y",
            "MKDIR to-dir/y",
            "DELETE dir/x",
            "DELETE empty",
            "CREATE_NEW empty/x",
            "RENAME dir empty",
            "RENAME dir/x empty/x",
            "DELETE to-dir",
            "CHMOD to-dir",
            "LIST dir",
            "LIST .",
            "STAT empty",
            "STAT dir",
            "LSTAT to-dir/x");
    private static final List<String> ON_FILES = List.of(
            "DELETE hard",
            "LINK file new",
            "RENAME dir/x file",
            "SYMLINK new file",
            "CHMOD hard",
            "STAT to-file",
            "LSTAT dir/../new",
            "OVERWRITE dangling",
            "OVERWRITE hard; WRITE",
            "OPEN file; READ");
    private static final List<String> ON_LOCKS = List.of(
            "OPEN_LOCK file; TRY_SHARED",
            "OPEN_LOCK hard; TRY_EXCLUSIVE",
            "OPEN_LOCK file; LOCK_EXCLUSIVE; CLOSE_LOCK",
            "OPEN_LOCK to-file; LOCK_SHARED; LOCK_EXCLUSIVE",
            "DELETE file; CREATE_NEW file");
    private static final List<String> ON_TIMES =
            List.of("OVERWRITE file", "OVERWRITE dir/x", "CREATE_NEW empty/y", "OPEN file; READ", "OPEN dir/x; READ");

    /** These compare what the others set, each in two steps. */
    private static final List<String> LOOKS_AT_TIMES = List.of(
            "WRITTEN_AT file; WRITTEN_AT dir/x",
            "WRITTEN_AT empty; WRITTEN_AT file",
            "READ_AT file; READ_AT dir/x",
            "READ_AT file; WRITTEN_AT file");

    /** The actors share a name that is new in each run, as if one had told the other. */
    private static final List<String> ON_A_RANDOM_NAME = List.of(
            "CREATE_NEW ?",
            "OVERWRITE ?; WRITE",
            "STAT ?",
            "DELETE ?",
            "RENAME file ?",
            "STAT file; LSTAT ?",
            "SYMLINK new ?; STAT new",
            "LINK dir/x ?");

    private static final List<String> ON_FCNTL_LOCKS = List.of(
            "OPEN_BOTH file; TRY_RANGE",
            "OPEN_BOTH hard; SHARE_RANGE; CLOSE_FILE",
            "OPEN_BOTH file; LOCK_RANGE; UNLOCK_RANGE",
            "OPEN_BOTH file; TRY_RANGE; OPEN hard; CLOSE_FILE");

    private static final List<String> ON_RECORDS = List.of(
            "OPEN_BOTH file; WRITE_AT_0",
            "OPEN_BOTH hard; READ_AT_2; WRITE_AT_4",
            "OPEN_BOTH file; SEEK_1_AND_WRITE",
            "OVERWRITE file; WRITE");

    private static final List<List<String>> GROUPS = List.of(ON_DIRECTORIES, ON_FILES, ON_LOCKS, ON_A_RANDOM_NAME);
    private static final int UNBOUNDED = Plan.Search.UNBOUNDED;
    private static final Consumer<PlanBuilder> NO_FAULTS = plan -> {};

    private static void populate(Path root) throws IOException {
        Files.writeString(
                root.resolveSibling(FileScript.NAME_FILE), "random" + new Random().nextInt(100_000_000, 1_000_000_000));
        Files.createLink(root.resolve("hard"), Files.writeString(root.resolve("file"), "f"));
        Files.writeString(Files.createDirectory(root.resolve("dir")).resolve("x"), "x");
        Files.createDirectory(root.resolve("empty"));
        Files.createSymbolicLink(root.resolve("to-dir"), Path.of("dir"));
        Files.createSymbolicLink(root.resolve("to-file"), root.resolve("file"));
        Files.createSymbolicLink(root.resolve("dangling"), Path.of("new"));
        StartingTimes.spread(root, "file", "dir/x", "empty");
    }

    private static void assertSameOutcomes(
            List<FileScript> scripts, Function<FileScript, Driver> driver, int bound, Consumer<PlanBuilder> faults) {
        try {
            Outcomes.assertSameAsBruteForce(
                    FileDependenceTest::populate, scripts.stream().map(driver).toList(), bound, faults);
        } catch (AssertionError e) {
            throw new AssertionError(scripts + ": " + e.getMessage(), e);
        }
    }

    private static void assertForEveryPair(List<String> group, Function<FileScript, Driver> driver, int bound) {
        for (String first : group) {
            for (String second : group.subList(group.indexOf(first), group.size())) {
                assertSameOutcomes(
                        List.of(FileScript.parse(first), FileScript.parse(second)), driver, bound, NO_FAULTS);
            }
        }
    }

    /** An actor of each program is a few fragments from one group, so that the actors meet. */
    private static Arbitrary<List<FileScript>> scripts(int actors) {
        return Arbitraries.of(GROUPS)
                .flatMap(group -> Arbitraries.of(group)
                        .list()
                        .ofSize(group.equals(ON_LOCKS) ? 1 : 2)
                        .map(fragments -> FileScript.parse(String.join("; ", fragments)))
                        .list()
                        .ofSize(actors));
    }

    @Provide
    Arbitrary<List<FileScript>> pairs() {
        return scripts(2);
    }

    @Provide
    Arbitrary<List<FileScript>> triples() {
        return scripts(3);
    }

    @Provide
    Arbitrary<List<FileScript>> twoWritersAndALook() {
        Arbitrary<String> writer = Arbitraries.of(ON_TIMES);
        return Combinators.combine(writer, writer, Arbitraries.of(LOOKS_AT_TIMES))
                .as((first, second, look) ->
                        Stream.of(first, second, look).map(FileScript::parse).toList());
    }

    @Property(tries = 10, seed = "4", edgeCases = EdgeCasesMode.NONE)
    void theReductionReachesExactlyTheOutcomesOfBruteForce(@ForAll("pairs") List<FileScript> scripts) {
        assertSameOutcomes(scripts, INLINE, UNBOUNDED, NO_FAULTS);
    }

    @Example
    @Tag("stress")
    void soItDoesForEveryPairOfFragmentsInAGroup() {
        GROUPS.forEach(group -> assertForEveryPair(group, INLINE, UNBOUNDED));
    }

    @Example
    void soItDoesUnderABoundWithANameThatIsNewInEachRun() {
        assertSameOutcomes(
                Stream.of("STAT dir; OVERWRITE ?; WRITE", "STAT empty; LSTAT ?; OVERWRITE ?")
                        .map(FileScript::parse)
                        .toList(),
                INLINE,
                2,
                NO_FAULTS);
    }

    /** The second actor finds the name absent, the first writes the file, and the second empties it. */
    @Example
    void aNameThatOnlyALinkHoldsWakesASleepingChoice() {
        assertSameOutcomes(
                Stream.of("SYMLINK new ?; OVERWRITE new; WRITE", "LSTAT new; STAT dir/other1; STAT new; STAT new")
                        .map(FileScript::parse)
                        .toList(),
                INLINE,
                UNBOUNDED,
                NO_FAULTS);
    }

    @Property(tries = 20, seed = "5", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesWhenAnActorComparesTimes(@ForAll("twoWritersAndALook") List<FileScript> scripts) {
        assertSameOutcomes(scripts, INLINE, UNBOUNDED, NO_FAULTS);
    }

    @Property(tries = 12, seed = "9", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesWhenAnActorComparesTimesUnderABound(
            @ForAll("twoWritersAndALook") List<FileScript> scripts, @ForAll @IntRange(min = 0, max = 1) int bound) {
        assertSameOutcomes(scripts, INLINE, bound, NO_FAULTS);
    }

    @Property(tries = 8, seed = "6", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesForThreeActorsUnderABoundWithAKill(
            @ForAll("triples") List<FileScript> scripts, @ForAll @IntRange(min = 0, max = 1) int bound) {
        assertSameOutcomes(scripts, INLINE, bound, plan -> plan.kills("p0"));
    }

    @Property(tries = 6, seed = "7", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesInWorkerJvmsWithAFullDisk(@ForAll("pairs") List<FileScript> scripts) {
        assertSameOutcomes(scripts, IN_A_WORKER, UNBOUNDED, plan -> plan.errors("p0", IoError.ENOSPC));
    }

    /** One JVM cannot hold conflicting locks of this family. */
    @Example
    @Tag("stress")
    void soItDoesInWorkerJvmsWithFcntlLocks() {
        assertForEveryPair(ON_FCNTL_LOCKS, IN_A_WORKER, UNBOUNDED);
    }

    @Example
    @Tag("stress")
    void soItDoesInWorkerJvmsOnPartsOfAFile() {
        assertForEveryPair(ON_RECORDS, IN_A_WORKER, UNBOUNDED);
    }
}
