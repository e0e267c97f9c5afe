package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardTest {
    private Project project;
    private String first;
    private String second;

    @BeforeEach
    void runTwoShards(@TempDir Path directory) throws IOException {
        project = Project.inShell(directory);
        for (String id : List.of("A1", "A2", "A10")) {
            project.killedRow(id);
        }
        first = directory.resolve("first").toString();
        second = directory.resolve("second").toString();
        assertThat(project.matrix("run", "--shard=1/2", "--out", first).exit()).isZero();
        assertThat(project.matrix("run", "--shard=2/2", "--out", second).exit()).isZero();
    }

    @Test
    void mergeJoinsRowsAndExplorations() throws IOException {
        String exploration = "{\"explorations\":[{\"name\":\"pair\",\"schedules\":20,\"exhausted\":%s}]}";
        Files.writeString(Path.of(first, "exploration.json"), exploration.formatted(true));
        Files.writeString(Path.of(second, "exploration.json"), exploration.formatted(false));

        var merge = project.matrix("merge", second, first);

        assertThat(merge.exit()).isZero();
        assertThat(project.verdicts()).containsExactly("A1 killed", "A2 killed", "A10 killed");
        assertThat(merge.out()).contains("0 of 1 exhausted, 40 schedules");
    }

    @Test
    void mergeFailsOnAShardThatIsMissingDoubledOrFromAnotherRun() throws IOException {
        assertFails(project.matrix("merge", first), "Shard 2/2 is missing");
        assertFails(project.matrix("merge", first, second + "-typo"), "is missing");
        assertFails(project.matrix("merge", first, first, second), "given 2 times");
        project.matrix("run", "A1", "A2", "--shard=2/2", "--out", second);
        assertFails(project.matrix("merge", first, second), "not from one run");
    }

    private void assertFails(Project.Result merge, String cause) throws IOException {
        assertThat(merge.exit()).isEqualTo(1);
        assertThat(merge.out()).contains(cause);
        assertThat(project.read("target/reports/index.html")).contains("<h1>Failed</h1>");
    }
}
