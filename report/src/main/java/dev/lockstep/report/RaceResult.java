package dev.lockstep.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code lockstep explore --json} and {@code lockstep replay --json} print. A text is empty when there is none.
 *
 * @param gaps why the search is not exhaustive, in words
 * @param endings for each actor, in how many schedules it ended in each way
 * @param kind the kind of the finding
 * @param schedule of the finding, or of a replay that passed, as are the {@code steps}
 * @param race a sentence on the two steps that raced
 * @param finished the preemption bound that was covered before the time ran out
 * @param further the findings after the first, of a search that kept going
 * @param shard such as {@code 2/4}, for a search with {@code --shard}
 * @param search hashes a shard's commands and options
 * @param split hashes how a shard has divided the schedules, and is empty if it has searched them all
 * @param guards of a search with {@code --weaken}
 */
public record RaceResult(
        String name,
        List<String> actors,
        String verdict,
        long schedules,
        boolean exhausted,
        double seconds,
        String bound,
        List<String> gaps,
        Map<String, Map<String, Long>> endings,
        String kind,
        String finding,
        String schedule,
        List<Timeline.Step> steps,
        String race,
        String finished,
        List<RaceResult> further,
        String shard,
        String search,
        String split,
        List<Guard> guards) {
    /**
     * A guard that was turned off.
     *
     * @param caught null if that search did not finish, and then {@code reason} says why
     */
    public record Guard(
            String guard,
            @JsonSetter(nulls = Nulls.SET) @Nullable Boolean caught,
            String finding,
            String schedule,
            String reason) {}

    /** A result with one finding at most, and no race. */
    public RaceResult(
            String name,
            List<String> actors,
            String verdict,
            long schedules,
            boolean exhausted,
            double seconds,
            String bound,
            List<String> gaps,
            Map<String, Map<String, Long>> endings,
            String kind,
            String finding,
            String schedule,
            List<Timeline.Step> steps) {
        this(
                name, actors, verdict, schedules, exhausted, seconds, bound, gaps, endings, kind, finding, schedule,
                steps, "", "", List.of(), "", "", "", List.of());
    }

    public static RaceResult fromJson(String json) throws IOException {
        return ResultJson.parse(json.getBytes(UTF_8), "The text", RaceResult.class);
    }

    /** Reads what {@code --json} has printed into a file. */
    public static RaceResult read(Path file) throws IOException {
        return ResultJson.read(file, RaceResult.class);
    }

    public String toJson() {
        return ResultJson.text(this);
    }
}
