package dev.lockstep.harness.internal.explore;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.jvm.JvmDriver;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.BruteForce;
import dev.lockstep.harness.internal.search.Dpor;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/**
 * The reductions against brute force on real files and real locks. An outcome is all that each actor observed, the disk
 * at the end, and any deadlock.
 */
class FileDependenceTest {
    private static final Function<FileScript, Driver> INLINE =
            script -> launch -> new InlineActor(script, launch.root());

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
    private static final List<List<String>> GROUPS = List.of(ON_DIRECTORIES, ON_FILES, ON_LOCKS);

    private static void populate(Path root) throws IOException {
        Files.createLink(root.resolve("hard"), Files.writeString(root.resolve("file"), "f"));
        Files.writeString(Files.createDirectory(root.resolve("dir")).resolve("x"), "x");
        Files.createDirectory(root.resolve("empty"));
        Files.createSymbolicLink(root.resolve("to-dir"), Path.of("dir"));
        Files.createSymbolicLink(root.resolve("to-file"), root.resolve("file"));
        Files.createSymbolicLink(root.resolve("dangling"), Path.of("new"));
    }

    private static String dump(Path root) throws IOException {
        StringBuilder dump = new StringBuilder();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted().toList()) {
                BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
                Object content = kind.isRegularFile()
                        ? Files.readString(path)
                        : kind.isSymbolicLink() ? Files.readSymbolicLink(path).getFileName() : "/";
                dump.append(root.relativize(path)).append('=').append(content).append(' ');
            }
        }
        return dump.toString();
    }

    private static void assertSameOutcomes(
            List<FileScript> scripts, Function<FileScript, Driver> driver, int bound, FaultSite site)
            throws IOException {
        Plan plan = new Plan("proof");
        AtomicReference<Path> root = new AtomicReference<>();
        plan.setup = (fresh, out) -> {
            root.set(fresh);
            populate(fresh);
        };
        scripts.forEach(script -> plan.addActor("p" + plan.actors.size(), driver.apply(script)));
        int actors = scripts.size();
        List<Set<String>> outcomes = new ArrayList<>();
        try (Runner runner = new Runner(plan)) {
            for (Strategy strategy : List.of(
                    new BruteForce(actors, bound),
                    bound == Plan.UNBOUNDED ? new Dpor(actors) : new BoundedDpor(actors, bound))) {
                Set<String> seen = new TreeSet<>();
                while (strategy.nextSchedule()) {
                    Attempt attempt = runner.run(strategy, site);
                    if (attempt.trouble() != null && attempt.trouble().kind() != Finding.Kind.DEADLOCK) {
                        throw new AssertionError(attempt.finding().toString());
                    }
                    Map<String, List<String>> observed = attempt.trace().notes().stream()
                            .collect(Collectors.groupingBy(
                                    Note::actor, TreeMap::new, Collectors.mapping(Note::text, Collectors.toList())));
                    seen.add(observed + dump(root.get()) + (attempt.trouble() != null));
                }
                outcomes.add(seen);
            }
            assertThat(runner.unmodelled).isEmpty();
        }
        assertThat(outcomes.get(1)).as("%s", scripts).isEqualTo(outcomes.get(0));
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

    @Property(tries = 10, seed = "4", edgeCases = EdgeCasesMode.NONE)
    void theReductionReachesExactlyTheOutcomesOfBruteForce(@ForAll("pairs") List<FileScript> scripts)
            throws IOException {
        assertSameOutcomes(scripts, INLINE, Plan.UNBOUNDED, null);
    }

    @Example
    @Tag("stress")
    void soItDoesForEveryPairOfFragmentsInAGroup() throws IOException {
        for (List<String> group : GROUPS) {
            for (String first : group) {
                for (String second : group.subList(group.indexOf(first), group.size())) {
                    assertSameOutcomes(
                            List.of(FileScript.parse(first), FileScript.parse(second)), INLINE, Plan.UNBOUNDED, null);
                }
            }
        }
    }

    @Property(tries = 15, seed = "6", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesForThreeActorsUnderABoundWithAKill(
            @ForAll("triples") List<FileScript> scripts,
            @ForAll @IntRange(min = 1, max = 2) int bound,
            @ForAll @IntRange(max = 3) int killedAt)
            throws IOException {
        assertSameOutcomes(scripts, INLINE, bound, new FaultSite(0, killedAt, Fault.KILL));
    }

    @Property(tries = 8, seed = "7", edgeCases = EdgeCasesMode.NONE)
    @Tag("stress")
    void soItDoesInWorkerJvmsWithAFullDisk(
            @ForAll("pairs") List<FileScript> scripts, @ForAll @IntRange(max = 2) int failsAt) throws IOException {
        assertSameOutcomes(
                scripts,
                script -> new JvmDriver(script, false),
                Plan.UNBOUNDED,
                new FaultSite(0, failsAt, Fault.ENOSPC));
    }
}
