package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts a unified diff into files and hunks. The diff library's readers pass over wrong line counts and a missing final
 * newline, so they accept patches that git apply does not.
 */
final class DiffReader {
    private static final String NO_FILE = "/dev/null";
    private static final Pattern RANGES =
            Pattern.compile("@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+\\d{1,9}(?:,(\\d{1,9}))? @@.*", Pattern.DOTALL);
    private static final Pattern PREAMBLE =
            Pattern.compile("\\s*|(diff|index|new file mode|deleted file mode) .*", Pattern.DOTALL);

    private final Path file;
    private final Path root;
    private final List<String> lines;
    private int at;

    DiffReader(Path file, Path root, List<String> lines, int at) {
        this.file = file;
        this.root = root;
        this.lines = lines.get(lines.size() - 1).isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
        this.at = at;
    }

    List<FilePatch> read() {
        Map<String, FilePatch> patches = new LinkedHashMap<>();
        while (at < lines.size()) {
            if (line().startsWith("--- ")) {
                FilePatch patch = filePatch();
                if (patches.put(patch.path(), patch) != null) {
                    throw bad(patch.path() + " is patched twice");
                }
            } else if (PREAMBLE.matcher(line()).matches()) {
                at++;
            } else {
                throw bad("not part of a hunk; check the counts in its @@ line (renames, modes and binary files"
                        + " are not supported)");
            }
        }
        if (patches.isEmpty()) {
            throw new BadInputException(file + ": no unified diff follows the header");
        }
        return List.copyOf(patches.values());
    }

    private FilePatch filePatch() {
        String from = path("--- ");
        String to = path("+++ ");
        boolean creates = from.equals(NO_FILE);
        boolean deletes = to.equals(NO_FILE);
        if (creates ? deletes : !deletes && !from.equals(to)) {
            throw bad("--- and +++ must name the same file");
        }
        List<Hunk> hunks = new ArrayList<>();
        do {
            hunks.add(hunk());
        } while (line().startsWith("@@"));
        return new FilePatch(creates ? to : from, creates, deletes, hunks);
    }

    private String path(String marker) {
        if (!line().startsWith(marker)) {
            throw bad("expected a " + marker + "line");
        }
        String name = line().substring(marker.length()).split("\t", -1)[0];
        try {
            if (name.matches("\".*\"")) {
                // git spells the bytes of such a name with C's escapes.
                String bytes = name.substring(1, name.length() - 1).translateEscapes();
                name = new String(bytes.getBytes(ISO_8859_1), UTF_8);
            }
            String path = name.equals(NO_FILE) ? name : inside(name);
            at++;
            return path;
        } catch (IllegalArgumentException e) {
            throw bad(name + " is not a usable path");
        }
    }

    private String inside(String name) {
        String path = name.substring(name.indexOf('/') + 1);
        List<String> names = List.of(path.split("[/\\\\]", -1));
        if (name.startsWith("/")
                || name.startsWith("../")
                || names.contains("..")
                || names.contains(".git")
                || !root.resolve(path).startsWith(root)) {
            throw bad(name + " is outside the project; refused");
        }
        if (names.contains("") || names.contains(".")) {
            throw bad(name + " is not a plain path; write it as a/dir/file");
        }
        for (Path step = root.resolve(path); step != null && !step.equals(root); step = step.getParent()) {
            if (Files.isSymbolicLink(step)) {
                throw bad(name + " goes through a symbolic link, which may lead outside the project; refused");
            }
        }
        return path;
    }

    private Hunk hunk() {
        Matcher ranges = RANGES.matcher(line());
        if (!ranges.matches()) {
            throw bad("expected a hunk header such as @@ -10,7 +10,6 @@");
        }
        int beforeSize = Integer.parseInt(Objects.requireNonNullElse(ranges.group(2), "1"));
        int afterSize = Integer.parseInt(Objects.requireNonNullElse(ranges.group(3), "1"));
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        char kind = ' ';
        at++;
        while (before.size() < beforeSize || after.size() < afterSize) {
            // Editors trim the space of an empty context line.
            String line = line().isEmpty() ? " " : line();
            kind = line.charAt(0);
            if (at++ == lines.size() || " +-".indexOf(kind) < 0) {
                throw bad("the hunk is shorter than its @@ line says");
            }
            String text = line.substring(1) + "\n";
            if (line().startsWith("\\ ")) {
                text = line.substring(1);
                at++;
            }
            if (kind != '+') {
                before.add(text);
            }
            if (kind != '-') {
                after.add(text);
            }
        }
        if (before.size() != beforeSize || after.size() != afterSize) {
            throw bad("the hunk does not have the line counts of its @@ line");
        }
        if (before.equals(after)) {
            throw bad("the hunk changes nothing");
        }
        return new Hunk(Integer.parseInt(ranges.group(1)), before, after, kind == ' ');
    }

    private String line() {
        return at < lines.size() ? lines.get(at) : "";
    }

    private BadInputException bad(String problem) {
        return new BadInputException(file + ", line " + Math.min(at + 1, lines.size()) + ": " + problem);
    }
}
