package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that differ from a revision, and the rows that they concern. */
public record Changes(Config config, Set<Path> files) {
    public static Changes since(Config config, String revision) {
        var git = new Git(config.root());
        return new Changes(
                config,
                Stream.concat(git.changedSince(revision).stream(), git.untracked().stream())
                        .map(config.root()::resolve)
                        .collect(Collectors.toSet()));
    }

    public List<Row> affected(List<Row> rows) throws IOException {
        if (files.contains(config.file())) {
            return rows;
        }
        Set<Row> affected = new HashSet<>();
        for (Path file : files) {
            boolean mayHoldTests = mayHoldTests(file);
            String text = mayHoldTests && Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
            for (Row row : rows) {
                if (file.equals(row.file())
                        || row.patches().stream()
                                .anyMatch(patch -> file.equals(config.root().resolve(patch.path())))
                        || (mayHoldTests && holdsTest(file, text, row.test()))) {
                    affected.add(row);
                }
            }
        }
        return rows.stream().filter(affected::contains).toList();
    }

    private boolean mayHoldTests(Path file) {
        if (config.mode() instanceof Config.JavaMode java) {
            return java.testSources().stream().anyMatch(file::startsWith);
        }
        // Rows and reports name tests without holding any, and no test is written in a file of many megabytes.
        return !file.getFileName().toString().matches("(?i).*\\.patch|fault-matrix\\.(json|md)|index\\.html")
                && file.toFile().length() < 16 << 20;
    }

    /** Test names have no grammar across languages. A file holds a test if the name names it, or it has the last word. */
    private static boolean holdsTest(Path file, String text, String test) {
        String stem = file.getFileName().toString().replaceFirst("(?<=.)\\.[^.]*$", "");
        Optional<String> lastWord = Stream.of(test.replaceFirst("\\[.*]$", "").split("\\W+", -1))
                .filter(word -> !word.isEmpty())
                .reduce((first, second) -> second);
        return hasWord(test, stem) || lastWord.map(word -> hasWord(text, word)).orElse(true);
    }

    private static boolean hasWord(String text, String word) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                .matcher(text)
                .find();
    }
}
