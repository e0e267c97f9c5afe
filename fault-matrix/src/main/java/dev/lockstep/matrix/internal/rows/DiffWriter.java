package dev.lockstep.matrix.internal.rows;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes edits as a unified diff, with as much context as it takes to fit one place only. */
public final class DiffWriter {
    private DiffWriter() {}

    public static String of(List<FileEdit> edits) {
        return edits.stream().map(DiffWriter::of).collect(Collectors.joining());
    }

    private static String of(FileEdit edit) {
        List<String> before = Lines.comparable(edit.before());
        var patch = DiffUtils.diff(before, Lines.comparable(edit.after()));
        if (patch.getDeltas().isEmpty()) {
            return "";
        }
        // git ends a name that has a space in it with a tab.
        String name = edit.path() + (edit.path().contains(" ") ? "\t" : "");
        String header = "--- " + (edit.before() == null ? "/dev/null" : "a/" + name) + "\n+++ "
                + (edit.after() == null ? "/dev/null" : "b/" + name) + "\n";
        for (int context = 3; ; context *= 2) {
            List<String> lines = UnifiedDiffUtils.generateUnifiedDiff("a", "b", before, patch, context);
            List<String> hunks = lines.subList(2, lines.size());
            if (context >= before.size() || fitsOnce(hunks, before)) {
                return header + hunks.stream().map(DiffWriter::ended).collect(Collectors.joining());
            }
        }
    }

    private static boolean fitsOnce(List<String> hunks, List<String> before) {
        List<List<String>> originals = new ArrayList<>();
        for (String line : hunks) {
            if (line.startsWith("@@")) {
                originals.add(new ArrayList<>());
            } else if (!line.startsWith("+")) {
                originals.get(originals.size() - 1).add(line.substring(1));
            }
        }
        return originals.stream()
                .allMatch(original -> Lines.places(before, original).size() == 1);
    }

    private static String ended(String line) {
        if (line.startsWith("@@")) {
            return line.replaceAll("([-+])1,0", "$10,0") + "\n";
        }
        return line.endsWith("\n") ? line : line + "\n\\ No newline at end of file\n";
    }
}
