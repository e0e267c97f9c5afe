package dev.lockstep.harness.internal.explore;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.explore.FileScript.Line;
import dev.lockstep.harness.internal.explore.FileScript.Verb;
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
import net.jqwik.api.Combinators;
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
    private static final Function<FileScript, Driver> INLINE = script -> launch -> new InlineActor(script, launch.root());

    /** Each program keeps to one group, so that its actors meet. */
    private static final List<List<String>> PATHS = List.of(
            List.of("file", "new"),
            List.of("file", "hard", "to-file"),
            List.of("dir", "dir/x", "dir/y"),
            List.of("dir/x", "to-dir", "to-dir/x", "dir"),
            List.of("empty", "empty/x", "dir", "."),
            List.of("dangling", "new", "dir/../new"));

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
                Object content = kind.isRegularFile() ? Files.readString(path) : kind.isSymbolicLink() ? Files.readSymbolicLink(path).getFileName() : "/";
                dump.append(root.relativize(path)).append('=').append(content).append(' ');
            }
        }
        return dump.toString();
    }

    private static void assertSameOutcomes(List<FileScript> scripts, Function<FileScript, Driver> driver, int bound, FaultSite site) throws IOException {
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
            for (Strategy strategy : List.of(new BruteForce(actors, bound), bound == Plan.UNBOUNDED ? new Dpor(actors) : new BoundedDpor(actors, bound))) {
                Set<String> seen = new TreeSet<>();
                while (strategy.nextSchedule()) {
                    Attempt attempt = runner.run(strategy, site);
                    if (attempt.trouble() != null && attempt.trouble().kind() != Finding.Kind.DEADLOCK) {
                        throw new AssertionError(attempt.finding().toString());
                    }
                    Map<String, List<String>> observed = attempt.trace().notes().stream()
                            .collect(Collectors.groupingBy(Note::actor, TreeMap::new, Collectors.mapping(Note::text, Collectors.toList())));
                    seen.add(observed + dump(root.get()) + (attempt.trouble() != null));
                }
                outcomes.add(seen);
            }
            assertThat(runner.unmodelled).isEmpty();
        }
        assertThat(outcomes.get(1)).isEqualTo(outcomes.get(0));
    }

    private static Arbitrary<List<Line>> fragments(List<String> group) {
        Arbitrary<String> path = Arbitraries.of(group);
        Arbitrary<List<Line>> onNames = Combinators.combine(
                        Arbitraries.of(Verb.MKDIR, Verb.DELETE, Verb.DELETE, Verb.RENAME, Verb.LINK, Verb.SYMLINK, Verb.LIST, Verb.STAT, Verb.LSTAT, Verb.CHMOD, Verb.CREATE_NEW),
                        path,
                        path)
                .as((verb, first, second) -> List.of(new Line(verb, first, second)));
        Arbitrary<List<Line>> write = Combinators.combine(path, Arbitraries.of("1", "22"))
                .as((file, text) -> List.of(new Line(Verb.OVERWRITE, file, ""), new Line(Verb.WRITE, "", text)));
        Arbitrary<List<Line>> read = path.map(file -> List.of(new Line(Verb.OPEN, file, ""), new Line(Verb.READ)));
        Arbitrary<List<Line>> lock = Combinators.combine(
                        Arbitraries.of(group.subList(0, 2)),
                        Arbitraries.of(Verb.TRY_SHARED, Verb.TRY_EXCLUSIVE, Verb.LOCK_SHARED, Verb.LOCK_EXCLUSIVE).map(Line::new).list().ofMinSize(1).ofMaxSize(2),
                        Arbitraries.of(List.<Line>of(), List.of(new Line(Verb.CLOSE_LOCK))))
                .as((file, attempts, close) -> Stream.of(List.of(new Line(Verb.OPEN_LOCK, file, "")), attempts, close).flatMap(List::stream).toList());
        return Arbitraries.oneOf(onNames, onNames, onNames, write, read, lock, lock);
    }

    private static Arbitrary<List<FileScript>> scripts(int actors, int longest) {
        return Arbitraries.of(PATHS).flatMap(group -> fragments(group)
                .list()
                .ofSize(longest)
                .map(parts -> new FileScript(parts.stream().flatMap(List::stream).limit(longest).toList()))
                .list()
                .ofSize(actors));
    }

    @Provide
    Arbitrary<List<FileScript>> pairs() {
        return scripts(2, 3);
    }

    @Provide
    Arbitrary<List<FileScript>> triples() {
        return scripts(3, 3);
    }

    @Property(tries = 10, seed = "4")
    void theReductionReachesExactlyTheOutcomesOfBruteForce(@ForAll("pairs") List<FileScript> scripts) throws IOException {
        assertSameOutcomes(scripts, INLINE, Plan.UNBOUNDED, null);
    }

    @Property(tries = 120, seed = "5")
    @Tag("stress")
    void soItDoesOnManyMorePrograms(@ForAll("pairs") List<FileScript> scripts) throws IOException {
        assertSameOutcomes(scripts, INLINE, Plan.UNBOUNDED, null);
    }

    @Property(tries = 20, seed = "6")
    @Tag("stress")
    void soItDoesForThreeActorsUnderABoundWithAKill(
            @ForAll("triples") List<FileScript> scripts, @ForAll @IntRange(min = 1, max = 2) int bound, @ForAll @IntRange(max = 4) int killedAt)
            throws IOException {
        assertSameOutcomes(scripts, INLINE, bound, new FaultSite(0, killedAt, Fault.KILL));
    }

    @Property(tries = 12, seed = "7")
    @Tag("stress")
    void soItDoesInWorkerJvmsWithAFullDisk(@ForAll("pairs") List<FileScript> scripts, @ForAll @IntRange(max = 3) int failsAt) throws IOException {
        assertSameOutcomes(scripts, script -> new JvmDriver(script, false), Plan.UNBOUNDED, new FaultSite(0, failsAt, Fault.ENOSPC));
    }
}
