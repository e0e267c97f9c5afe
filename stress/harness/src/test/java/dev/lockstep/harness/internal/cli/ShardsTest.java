package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stress")
class ShardsTest extends RaceFixture {
    private static final String A = "for i in 1 2 3 4; do echo a; done >> $R/log";
    private static final String B = A.replace("echo a", "echo b");

    private Path shard(Path race, String which, Object... options) throws IOException {
        Ran ran = explore(
                race,
                Stream.concat(Stream.of("--json", "--shard", which), Stream.of(options))
                        .toArray());
        return Files.writeString(Files.createTempFile(directory, "shard", ".json"), ran.out());
    }

    private static Ran merge(Object... arguments) {
        return Ran.lockstep(
                Stream.concat(Stream.of("merge"), Stream.of(arguments)).toArray());
    }

    private Path edited(Path result, String pattern, String text) throws IOException {
        return Files.writeString(
                Files.createTempFile(directory, "shard", ".json"),
                Files.readString(result).replaceFirst(pattern, text));
    }

    @Test
    void theShardsBetweenThemRunEveryOrderAndNeitherRunsAll() throws IOException {
        Path logs = directory.resolve("logs");
        Path race = race(": > $R/log", "echo $(cat $R/log) >> " + logs, A, B);

        Path first = shard(race, "1/2");
        assertThat(Set.copyOf(Files.readAllLines(logs))).hasSizeLessThan(70);
        Path second = shard(race, "2/2");

        assertThat(Set.copyOf(Files.readAllLines(logs)))
                .as("the orders of both shards")
                .hasSize(70);
        assertThat(RaceResult.read(first).bound()).startsWith("only shard 1/2");
        assertThat(merge(second, first).exits(0).out()).contains("of 2 shards, exhausted (stalls up to 30 s");
    }

    @Test
    void aFindingOfOneShardFailsTheWholeAndReplays() throws IOException {
        Path race = race(
                "",
                "[ $(tr -d '\\n' < $R/log) != abab ]",
                "{ echo a; echo a; } >> $R/log",
                "{ echo b; echo b; } >> $R/log");
        Path junit = directory.resolve("junit.xml");

        RaceResult merged =
                RaceResult.fromJson(merge("--json", "--junit", junit, shard(race, "2/2"), shard(race, "1/2"))
                        .exits(1)
                        .out());

        Ran.lockstep("replay", race, "--schedule", merged.schedule()).exits(1);
        assertThat(junit).content().contains("<failure");
    }

    @Test
    void theWholeIsExhaustedOnlyIfEveryPartIsThereAndFits() throws IOException {
        Path race = race("", "true", "echo > $R/f", "echo > $R/f");
        Path first = shard(race, "1/2");
        Path second = shard(race, "2/2");
        Path unfinished = Files.writeString(
                directory.resolve("short.json"),
                Ran.lockstep("explore", race, "--json", "--shard", "2/2", "--max-schedules", 1)
                        .exits(3)
                        .out());

        merge(first, second).exits(0);
        assertThat(merge(first).exits(3).out()).contains("shard 2/2 is missing");
        assertThat(merge(first, unfinished).exits(3).out()).contains("shard 2/2: the schedule budget ran out");
        assertThat(merge(first, edited(second, "\"split\" : \"", "$0f"))
                        .exits(3)
                        .out())
                .contains("do not fit together");
        merge(first, first).isRefused("given twice");
        merge(first, shard(race, "2/3")).isRefused("differ in");
        merge(first, shard(race, "2/2", "--stall", "1s")).isRefused("differ in");
        merge(first, shard(race("", "true; true", "echo > $R/f", "echo > $R/f"), "2/2"))
                .isRefused("differ in");
        Files.createDirectory(directory.resolve("files"));
        Path filled = Files.writeString(
                directory.resolve("filled.toml"),
                "from = 'files'\n" + Files.readString(race("", "true", "echo > $R/f", "echo > $R/f")));
        merge(first, shard(filled, "2/2")).isRefused("differ in");
        merge(shard(race, "1/1")).isRefused("not the result of a search with --shard");
        merge(race).isRefused("not a valid result file");
        merge(directory.resolve("none")).isRefused("does not exist");
    }

    @Test
    void aShardThatIsNoneOrIsRandomIsRefused() throws IOException {
        Path race = race("", "true", A);

        explore(race, "--shard", "3/2").isRefused("is not a shard");
        explore(race, "--shard", "1/2", "--seed", 1).isRefused("a random search has no shards");
    }
}
