package dev.lockstep.matrix.internal.rows;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One mutation: an edit, the test that must notice it, and the text that its failure must hold. */
public record Row(
        String id, Path file, String edit, String test, String failsWith, String diff, List<FilePatch> patches) {
    private static final List<String> HEADERS = List.of("Edit", "Test", "Fails-with");

    static Row read(Path file, Path root) throws IOException {
        return parse(file, TextFiles.typed(file), root);
    }

    public static Row parse(Path file, String text, Path root) {
        List<String> lines = List.of(text.split("\n", -1));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        int at = 0;
        for (; at < lines.size() && !lines.get(at).matches("(?s)(diff|---) .*"); at++) {
            if (lines.get(at).isBlank()) {
                continue;
            }
            String[] header = lines.get(at).split(":", 2);
            String name = header[0].strip();
            if (header.length < 2 || HEADERS.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new BadInputException(
                        file + ", line " + (at + 1) + ": expected Edit:, Test:, Fails-with: or the diff");
            }
            if (headers.put(name, header[1].strip()) != null) {
                throw new BadInputException(file + ", line " + (at + 1) + ": a second " + name + ": line");
            }
        }
        List<String> values =
                HEADERS.stream().map(name -> headers.getOrDefault(name, "")).toList();
        if (values.contains("")) {
            throw new BadInputException(
                    file + ": the " + HEADERS.get(values.indexOf("")) + ": line is missing or empty");
        }
        String id = RowFiles.idOf(file);
        List<FilePatch> patches = new DiffReader(file, root, lines, at).read();
        String diff = String.join("\n", lines.subList(at, lines.size()));
        return new Row(id, file, values.get(0), values.get(1), values.get(2), diff, patches);
    }

    /** The content of a row's file. */
    public static String format(String edit, String test, String failsWith, String diff) {
        return "Edit: " + edit + "\nTest: " + test + "\nFails-with: " + failsWith + "\n\n" + diff;
    }

    /** Applies the patch in memory. */
    public List<FileEdit> apply(Path root) throws IOException, StaleException {
        List<FileEdit> edits = new ArrayList<>();
        for (FilePatch patch : patches) {
            edits.add(patch.apply(root));
        }
        return edits;
    }

    /** Whether every hunk fits, and on the line that its header gives. */
    public boolean isInPlace(Path root) throws IOException {
        try {
            for (FilePatch patch : patches) {
                List<String> lines = Lines.comparable(patch.apply(root).before());
                for (Hunk hunk : patch.hunks()) {
                    if (hunk.place(patch.path(), lines) != Math.max(0, hunk.line() - 1)) {
                        return false;
                    }
                }
            }
            return true;
        } catch (StaleException e) {
            return false;
        }
    }
}
