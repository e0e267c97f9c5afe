package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertLosesAnUpdate;
import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static dev.lockstep.harness.fixtures.Adders.racing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.File;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.LockableFileWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Commons IO's {@code LockableFileWriter} makes its lock file, and writes, through {@code java.io}. */
@Tag("stress")
@ExtendWith(NeedsPtrace.class)
class RealLibraryTest {
    /** Writes "n" under the library's lock, and gives up if that is taken. */
    private static boolean rewrite(Path root, Callable<String> before) throws Exception {
        File draft = new File(root + "/draft");
        LockableFileWriter writer;
        try {
            writer = new LockableFileWriter(draft, UTF_8, false, root.toString());
        } catch (IOException locked) {
            return false;
        }
        try (writer) {
            writer.write("" + (Integer.parseInt(before.call()) + 1));
            writer.flush();
            return draft.renameTo(new File(root + "/n"));
        }
    }

    private static String read(Path root) throws IOException {
        return FileUtils.readFileToString(new File(root + "/n"), UTF_8);
    }

    @Test
    void itsDeleteOnExitTakesAnotherActorsLockAway() {
        ExplorationResult result =
                racing(root -> rewrite(root, () -> read(root))).run();

        assertThat(result.finding().orElseThrow().message()).contains("NoSuchFileException", "draft.lck");
    }

    @Test
    void withOnlyTwoActorsThatLosesNoUpdate() {
        ExplorationResult result = assertPasses(racing(root -> {
                    try {
                        return rewrite(root, () -> read(root));
                    } catch (NoSuchFileException lockIsGoneAtTheClose) {
                        return true;
                    }
                })
                .preemptions(1));

        assertThat(result.schedules()).isGreaterThan(2);
    }

    @Test
    void aReadBeforeItsLockLosesAnUpdateAtTheLibrarysLines() {
        Finding finding = assertLosesAnUpdate(racing(root -> {
            String early = read(root);
            return rewrite(root, () -> early);
        }));

        assertThat(finding.toString()).containsPattern("create draft.lck +LockableFileWriter.java:[0-9]+");
    }
}
