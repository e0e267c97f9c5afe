package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.Git;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that differ from a revision, anywhere in the repository, and the rows that they may concern. */
public final class Changes {
    /** No test is written in a file of many megabytes. */
    private static final long LARGEST_TEST = 16 << 20;

    private static final Pattern AMONG_TESTS = Pattern.compile(
            "(?i)(?<![a-z])((conf)?test(ing|lib|util|helper|case|data|support)?|(spec|fixture)s?(data)?)s?(?![a-z])");

    /** What builds and runners read unasked, and what can skip any test. */
    private static final Pattern BUILD_FILE = Pattern.compile("pom\\.xml|.*\\.gradle(\\.kts)?|gradle\\.properties"
            + "|package(-lock)?\\.json|.*\\.config\\.[cm]?[jt]s|Cargo\\.(toml|lock)|build\\.rs|go\\.(mod|sum)"
            + "|pyproject\\.toml|setup\\.(cfg|py)|(tox|pytest)\\.ini|conftest\\.py|requirements.*\\.txt"
            + "|(GNUm|[Mm])akefile|CMakeLists\\.txt");

    private final Config config;
    private final Git git;
    private final String commit;
    private final Set<Path> changed = new HashSet<>();
    private final Set<Path> tracked = new HashSet<>();

    private Changes(Config config, Git git, String commit) {
        this.config = config;
        this.git = git;
        this.commit = commit;
        Stream.concat(git.changedSince(commit).stream(), git.untracked().stream())
                .map(git.root()::resolve)
                .forEach(changed::add);
        git.tracked().stream().map(git.root()::resolve).forEach(tracked::add);
    }

    public static Changes since(Config config, String revision) {
        var git = new Git(config.root());
        String commit = git.commit(revision);
        return new Changes(config, git.top().orElse(git), commit);
    }

    /** When in doubt, a row is affected. */
    public List<Row> affected(List<Row> rows) throws IOException {
        if (changesEverything()) {
            return rows;
        }
        Set<String> tests = rows.stream().map(Row::test).collect(Collectors.toSet());

        Set<String> touched = new HashSet<>();
        for (Path file : changed) {

            if (mayHoldTests(file)) {
                // A test that was deleted or renamed is only in the old text.
                String text = before(file).orElse("") + "\n" + text(file);
                if (isAmongTests(file) && tests.stream().noneMatch(test -> TestNames.surelyHolds(file, text, test))) {
                    // It may be a helper or a fixture of any test.
                    return rows;
                }
                touched.addAll(held(file, text, tests));
            }
        }
        for (Path file : usersOfChangedTests()) {
            touched.addAll(held(file, text(file), tests));
        }
        touched.addAll(outOfSight(tests));
        List<Row> affected = new ArrayList<>();
        for (Row row : rows) {
            boolean concerned = touched.contains(row.test()) || mayHaveChanged(row.file());
            for (FilePatch patch : row.patches()) {
                Path file = config.root().resolve(patch.path());
                concerned |= patch.creates() ? Files.exists(file) : mayHaveChanged(file);
            }
            if (concerned) {
                affected.add(row);
            }
        }
        return affected;
    }

    private boolean changesEverything() throws IOException {
        // A submodule, or a link, may hold anything.
        return mayHaveChanged(config.file())
                || git.linksAndSubmodules(commit).stream()
                        .map(git.root()::resolve)
                        .anyMatch(changed::contains)
                || changed.stream()
                        .anyMatch(
                                file -> Files.isDirectory(file) || Files.isSymbolicLink(file) || steersTheRunner(file));
    }

    /** Whether code that has not changed may have lost a test or a row that defended it. A new one takes nothing away. */
    public boolean mayHaveWeakenedTheTests() throws IOException {
        return changesEverything()
                || changed.stream()
                        .anyMatch(file -> (isAmongTests(file) || file.startsWith(config.mutations()))
                                && before(file).isPresent());
    }

    private Optional<String> before(Path file) {
        return git.committed(commit, git.root().relativize(file).toString().replace(File.separatorChar, '/'));
    }

    /** git knows nothing of a file that is ignored or outside the repository. */
    public boolean mayHaveChanged(Path file) throws IOException {
        Path real = file.toFile().getCanonicalFile().toPath();
        return isOrIsBelow(changed, file)
                || isOrIsBelow(changed, real)
                || !isOrIsBelow(tracked, real)
                || !isOrIsBelow(tracked, file);
    }

    private static boolean isOrIsBelow(Set<Path> entries, Path file) {
        return Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(entries::contains);
    }

    /** The tests that no tracked file holds, so that git cannot say whether they changed. */
    private Set<String> outOfSight(Set<String> tests) throws IOException {
        Set<String> unseen = new HashSet<>(tests);
        for (Path file : tracked) {
            if (!unseen.isEmpty() && mayHoldTests(file)) {
                String text = text(file);
                unseen.removeIf(test -> TestNames.surelyHolds(file, text, test));
            }
        }
        return unseen;
    }

    /** A file of tests may be a base class or a helper as well, to the files that name it, and so on. */
    private Set<Path> usersOfChangedTests() throws IOException {
        Set<Path> users = new HashSet<>();
        List<Path> used = changed.stream().filter(this::isAmongTests).toList();
        while (!used.isEmpty()) {
            List<String> names = used.stream().map(TestNames::stem).toList();
            used = new ArrayList<>();
            for (Path file : tracked) {
                if (!users.contains(file) && isAmongTests(file) && mayHoldTests(file)) {
                    String text = text(file);
                    if (names.stream().anyMatch(name -> TestNames.hasWord(text, name))) {
                        used.add(file);
                    }
                }
            }
            users.addAll(used);
        }
        return users;
    }

    private boolean steersTheRunner(Path file) {
        String name = file.getFileName().toString();
        return BUILD_FILE.matcher(name).matches()
                || (config.mode() instanceof Config.CommandMode mode
                        && TestNames.hasWord(mode.build() + " " + mode.test(), name));
    }

    private boolean mayHoldTests(Path file) {
        if (config.mode() instanceof Config.JavaMode) {
            return isAmongTests(file);
        }
        // Rows and reports name tests without holding any.
        return !RowFiles.isRow(file) && !file.getFileName().toString().matches("fault-matrix\\.(json|md)|index\\.html");
    }

    private boolean isAmongTests(Path file) {
        if (config.mode() instanceof Config.JavaMode java) {
            // The parent takes in src/test/resources.
            return java.modules().stream()
                    .flatMap(module -> module.testSources().stream())
                    .map(root -> root.endsWith("java") ? requireNonNull(root.getParent()) : root)
                    .anyMatch(file::startsWith);
        }
        return AMONG_TESTS.matcher(config.root().relativize(file).toString()).find();
    }

    private static String text(Path file) throws IOException {
        return Files.isRegularFile(file) && Files.size(file) < LARGEST_TEST
                ? new String(Files.readAllBytes(file), UTF_8)
                : "";
    }

    private static Set<String> held(Path file, String text, Set<String> tests) {
        return tests.stream()
                .filter(test -> TestNames.mayHold(file, text, test))
                .collect(Collectors.toSet());
    }
}
