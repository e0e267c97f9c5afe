package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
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
            Pattern.compile("(index|new file mode|deleted file mode) .*", Pattern.DOTALL);
    private static final Pattern NO_PLAIN_FILE = Pattern.compile(".* 1[26]0000\\s*|new file mode (?!100644).*");
    private static final Pattern NO_PREFIXES = Pattern.compile("diff --git (.+) \\1");
    /** From nothing to git's empty blob or back, by SHA-1 or SHA-256. No hunk belongs to it, whatever follows. */
    private static final Pattern EMPTY_FILE =
            Pattern.compile("index (0+\\.\\.(e69de29|473a0f4)\\w*|(e69de29|473a0f4)\\w*\\.\\.0+)\\s*");

    private static final Pattern AT_THE_EPOCH = Pattern.compile(".*\t(1970-01-01|1969-12-31) .*");
    private static final String UNSUPPORTED = "renames, modes, links, empty files and binary files are not supported";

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
            if (line().isBlank()) {
                at++;
            } else {
                FilePatch patch = filePatch(preamble());
                if (patches.put(patch.path(), patch) != null) {
                    throw bad(patch.path() + " is patched twice");
                }
            }
        }
        if (patches.isEmpty()) {
            throw new BadInputException(file + ": no unified diff follows the header");
        }
        return List.copyOf(patches.values());
    }

    /** Reads up to a file's --- line, and returns its diff line if it has one. */
    private String preamble() {
        String command = line().startsWith("diff ") ? lines.get(at++) : "";
        for (;
                at < lines.size()
                        && (line().isBlank() || PREAMBLE.matcher(line()).matches());
                at++) {
            if (EMPTY_FILE.matcher(line()).matches()) {
                throw bad("`" + command + "` has no hunk; " + UNSUPPORTED);
            }
            if (NO_PLAIN_FILE.matcher(line()).matches()) {
                throw bad("this is a link, a submodule or a new executable; " + UNSUPPORTED);
            }
        }
        if (!line().startsWith("--- ")) {
            throw bad(
                    command.isEmpty()
                            ? "not part of a hunk; check the counts in its @@ line (" + UNSUPPORTED + ")"
                            : "`" + command + "` has no hunk; " + UNSUPPORTED);
        }
        return command;
    }

    private FilePatch filePatch(String command) {
        String oldName = name(at, "--- ");
        String newName = name(at + 1, "+++ ");
        boolean prefixed = command.startsWith("diff --git ") ? hasPrefixes(command) : hasPrefixes(oldName, newName);
        String ranges = at + 2 < lines.size() ? lines.get(at + 2) : "";
        String from = path(isAbsent(ranges, " -0,0 ") ? NO_FILE : oldName, prefixed);
        String to = path(isAbsent(ranges, " +0,0 ") ? NO_FILE : newName, prefixed);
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

    /** diff -N gives a file that one side lacks its name, no lines, and the epoch as its time. */
    private boolean isAbsent(String ranges, String noLines) {
        return ranges.contains(noLines) && AT_THE_EPOCH.matcher(line()).matches();
    }

    private String name(int index, String marker) {
        if (index >= lines.size() || !lines.get(index).startsWith(marker)) {
            at = index;
            throw bad("expected a " + marker + "line");
        }
        String name = lines.get(index).substring(marker.length()).split("\t", -1)[0];
        if (!name.matches("\".*\"")) {
            return name;
        }
        try {
            // git spells some bytes of such a name with C's escapes, and core.quotePath says which.
            String bytes = new String(name.substring(1, name.length() - 1).getBytes(UTF_8), ISO_8859_1);
            return new String(bytes.translateEscapes().getBytes(ISO_8859_1), UTF_8);
        } catch (IllegalArgumentException e) {
            throw bad(name + " is not a usable path");
        }
    }

    /** diff.noprefix gives the same name twice. So does comparing the folders a and b, for a file that one lacks. */
    private boolean hasPrefixes(String command) {
        Matcher twice = NO_PREFIXES.matcher(command);
        return !twice.matches()
                || (twice.group(1).matches("[ab]/.*")
                        && !Files.isDirectory(root.resolve(twice.group(1).substring(0, 1))));
    }

    /** Without git's own line, only the project's files can tell whether the first folder is a prefix such as a/. */
    private boolean hasPrefixes(String oldName, String newName) {
        boolean oneSided = oldName.equals(NO_FILE) || newName.equals(NO_FILE);
        String name = oldName.equals(NO_FILE) ? newName : oldName;
        int slash = name.indexOf('/');
        if (slash <= 0 || (oneSided ? name.matches("[ab]/.*") : !oldName.equals(newName))) {
            return true;
        }
        if (!new File(root.toFile(), name.substring(0, slash)).isDirectory()) {
            return true;
        }
        if (oldName.equals(NO_FILE) || new File(root.toFile(), name.substring(slash + 1)).exists()) {
            throw bad(name + " could also mean " + name.substring(slash + 1)
                    + "; write the paths with a/ and b/ in front");
        }
        return false;
    }

    private String path(String name, boolean prefixed) {
        try {
            String path =
                    name.equals(NO_FILE) ? name : inside(name, prefixed ? name.substring(name.indexOf('/') + 1) : name);
            at++;
            return path;
        } catch (InvalidPathException e) {
            throw bad(name + " is not a usable path; if it is not ASCII, run in a UTF-8 locale");
        }
    }

    private String inside(String name, String path) {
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
