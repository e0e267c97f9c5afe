package dev.lockstep.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
    /** Written by the commands and the gate of 3e22021. Never regenerate them. */
    private static final Path RELEASED = Path.of("src/test/resources/version-1");

    @TempDir
    Path reports;

    @ParameterizedTest
    @ValueSource(strings = {"shard-1", "shard-2"})
    void releasedFilesAreWrittenBackWithEveryKeyAndValue(String shard) throws IOException {
        Path old = RELEASED.resolve(shard);
        Results results = new ResultFiles(old).read();
        assertThat(results.unreadable()).isEmpty();

        new ResultFiles(reports).put(results);

        try (Stream<Path> files = Files.walk(old)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                ObjectNode written = json(Files.readString(reports.resolve(old.relativize(file))));
                assertThat(written.remove("version").asInt()).isEqualTo(2);
                written.remove("fingerprint");
                written.path("explorations").forEach(search -> ((ObjectNode) search).remove("gaps"));
                assertThat(written).isEqualTo(json(Files.readString(file)));
            }
        }
    }

    @Test
    void theReleasedOutputOfTheCommandKeepsEveryKeyAndValue() throws IOException {
        String old = Files.readString(RELEASED.resolve("race.json"));

        ObjectNode written = json(RaceResult.fromJson(old).toJson());

        for (String added : List.of("endings", "race", "finished", "further", "shard", "search", "split", "guards")) {
            assertThat(written.remove(added).toString()).isIn("{}", "\"\"", "[]");
        }
        assertThat(written).isEqualTo(json(old).put("version", 2));
    }

    @Test
    void aReleasedShardMergesWithOneOfToday() throws IOException {
        var today = new ResultFiles(reports);
        today.put(new ResultFiles(RELEASED.resolve("shard-2")).read());
        today.put(withGap("lost.toml", "out of time"));

        Results merged = Results.merge(List.of(reports, RELEASED.resolve("shard-1")));

        assertThat(merged.matrix().orElseThrow().passed()).isTrue();
        assertThat(merged.matrix().orElseThrow().rows())
                .extracting(RowResult::id)
                .containsExactly("A1", "A2");
        assertThat(merged.explorations().orElseThrow()).hasSize(2).first().satisfies(lost -> {
            assertThat(lost.finding()).contains("check");
            assertThat(lost.gaps()).containsExactly(new SearchResult.Gap("budget", "out of time"));
        });
        assertThat(merged.timelines()).hasSize(1);
        assertThat(merged.jcstress().orElseThrow()).hasSize(6);
    }

    @Test
    void aGapIsOnThePageAsText() throws IOException {
        new ResultFiles(reports).put(withGap("race", "<b>mapped</b> a file"));

        var page = Jsoup.parse(HtmlReport.write(reports));

        assertThat(page.select("#explorations .gap").text()).isEqualTo("budget <b>mapped</b> a file");
        assertThat(page.select(".parts").text()).contains("Gap in race: <b>mapped</b> a file");
    }

    @Test
    void aLaterVersionIsRefusedByName() throws IOException {
        Files.writeString(reports.resolve("exploration.json"), "{\"version\":3,\"explorations\":[]}");

        assertThat(new ResultFiles(reports).read().unreadable())
                .singleElement()
                .asString()
                .contains("format version 3");
    }

    private static SearchResult withGap(String name, String text) {
        return new SearchResult(
                name, List.of("a"), 1, false, 0.5, "", "", List.of(new SearchResult.Gap("budget", text)));
    }

    private static ObjectNode json(String text) throws IOException {
        return (ObjectNode) new ObjectMapper().readTree(text);
    }
}
