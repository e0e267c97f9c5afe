package dev.lockstep.matrix.internal.rows;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import com.github.difflib.patch.PatchFailedException;
import dev.lockstep.internal.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a row does to one file. */
public record FilePatch(String path, boolean creates, boolean deletes, List<Hunk> hunks) {
    /** Puts {@code lines} in the place of {@code length} lines from index {@code at}. */
    record Splice(int at, int length, List<String> lines) {}

    FileEdit apply(Path root) throws IOException, StaleException {
        String before = current(root);
        List<String> lines = Lines.comparable(before);
        List<Splice> splices = new ArrayList<>();
        for (Hunk hunk : hunks) {
            splices.add(new Splice(hunk.place(path, lines), hunk.before().size(), hunk.after()));
        }
        return edit(before, splices);
    }

    @Nullable
    String current(Path root) throws IOException, StaleException {
        Path file = root.resolve(path);
        if (creates ? Files.exists(file) : !Files.isRegularFile(file)) {
            throw new StaleException(path + (creates ? " exists already" : " does not exist"));
        }
        return creates ? null : TextFiles.exact(file);
    }

    FileEdit edit(@Nullable String before, List<Splice> splices) throws StaleException {
        List<String> lines = Lines.of(before);
        List<String> comparable = Lines.comparable(before);
        var patch = new Patch<String>();
        int free = 0;
        for (Splice splice :
                splices.stream().sorted(Comparator.comparingInt(Splice::at)).toList()) {
            if (splice.at() < free) {
                throw new StaleException(path + ": two hunks overlap at line " + (splice.at() + 1));
            }
            free = splice.at() + splice.length();
            // Only the lines that change are written, since a file may mix its line ends.
            for (AbstractDelta<String> change : DiffUtils.diff(comparable.subList(splice.at(), free), splice.lines())
                    .getDeltas()) {
                int at = splice.at() + change.getSource().getPosition();
                String lineEnd = lineEndAt(lines, at);
                List<String> added = change.getTarget().getLines().stream()
                        .map(line -> line.replace("\n", lineEnd))
                        .toList();
                patch.addDelta(new ChangeDelta<>(
                        new Chunk<>(
                                at, lines.subList(at, at + change.getSource().size())),
                        new Chunk<>(at, added)));
            }
        }
        try {
            String after = String.join("", patch.applyTo(lines));
            if (deletes && !after.isEmpty()) {
                throw new StaleException(path + " holds more than the patch deletes");
            }
            return new FileEdit(path, before, deletes ? null : after);
        } catch (PatchFailedException e) {
            throw new IllegalStateException("A splice was cut from the lines that it is applied to", e);
        }
    }

    private static String lineEndAt(List<String> lines, int at) {
        int line = at < lines.size() && lines.get(at).endsWith("\n") ? at : at - 1;
        return line >= 0 && lines.get(line).endsWith("\r\n") ? "\r\n" : "\n";
    }
}
