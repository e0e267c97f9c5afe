package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.StaleException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the reading and writing of patches with git, on seeded random edits of very repetitive files. */
class PatchTest {
    private static final int CASES = 120;

    private final Random random = new Random(44);

    @Test
    void gitAppliesWhatWeWriteAndWeApplyWhatGitWrites(@TempDir Path directory) throws Exception {
        var project = new Project(directory);
        List<FileEdit> edits = new ArrayList<>();
        for (int index = 0; index < CASES; index++) {
            String before = text(random.nextInt(25));
            String after = changed(before);
            edits.add(new FileEdit("f " + index, before, after));
            project.write("a/f " + index, before);
            project.write("b/f " + index, after);
        }
        edits.add(new FileEdit("new", null, "made\n"));
        edits.add(new FileEdit("old", "gone\n", null));
        project.write("b/new", "made\n");
        project.write("a/old", "gone\n");
        project.write("ours", DiffWriter.of(edits));
        project.sh("git diff --no-index --no-prefix --no-renames -U30 a b > theirs");

        for (String diff : List.of("ours", "theirs")) {
            assertThat(row(directory.resolve("a"), project.read(diff)).apply(directory.resolve("a")))
                    .containsExactlyInAnyOrderElementsOf(edits);
        }
        assertThat(project.sh("cd a && git apply ../ours && diff -r . ../b")).isZero();
    }

    @Test
    @Tag("stress")
    void whatStillAppliesAfterTheFileChangedAppliesTheSameInGit(@TempDir Path directory) throws Exception {
        var project = new Project(directory);
        var accepted = new StringBuilder();
        int applied = 0;
        for (int index = 0; index < CASES * 5; index++) {
            String name = "f" + index;
            String before = text(random.nextInt(30));
            String diff = DiffWriter.of(List.of(new FileEdit(name, before, changed(before))));
            project.write("a/" + name, changed(before));
            try {
                project.write(
                        "b/" + name,
                        row(directory.resolve("a"), diff)
                                .apply(directory.resolve("a"))
                                .get(0)
                                .after());
                accepted.append(diff);
                applied++;
            } catch (StaleException e) {
                Files.delete(directory.resolve("a/" + name));
            }
        }
        project.write("accepted", accepted.toString());

        assertThat(applied).isBetween(20, CASES * 4);
        assertThat(project.sh("cd a && git apply ../accepted && diff -r . ../b"))
                .isZero();
    }

    @Test
    void aSourceWithCrlfKeepsItsLineEnds(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("f"), "a\r\nb\r\nc\r\n");
        Row row = row(directory, "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n");

        assertThat(row.apply(directory).get(0).after()).isEqualTo("a\r\nx\r\nc\r\n");
    }

    @Test
    void aSourceWithMixedLineEndsKeepsEachOfThem(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("f"), "a\nb\nc\r\nd\r\n");
        Row row = row(directory, "--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n-a\n+x\n b\n c\n-d\n+y\n");

        assertThat(row.apply(directory).get(0).after()).isEqualTo("x\nb\nc\r\ny\r\n");
    }

    private static Row row(Path root, String diff) {
        return Row.parse(Path.of("A.patch"), Row.format("e", "t", "f", diff), root);
    }

    private String text(int lines) {
        List<String> choices = List.of("a\n", "b\n", "\n", "-- a/x\n", "@@ c\n");
        return random.ints(lines, 0, choices.size()).mapToObj(choices::get).collect(Collectors.joining())
                + (random.nextInt(5) == 0 ? "end" : "");
    }

    private String changed(String text) {
        var changed = new StringBuilder(text);
        for (int edit = random.nextInt(2); edit >= 0 || changed.toString().equals(text); edit--) {
            int at = random.nextInt(changed.length() + 1);
            changed.replace(at, at + random.nextInt(4), text(random.nextInt(2)));
        }
        return changed.toString();
    }
}
