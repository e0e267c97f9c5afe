package dev.lockstep.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * What {@code lockstep explore --json} and {@code lockstep replay --json} print. A text is empty when there is none.
 *
 * @param gaps why the search is not exhaustive, in words
 * @param endings for each actor, in how many schedules it ended in each way
 * @param kind the kind of the finding
 * @param schedule of the finding, or of a replay that passed, as are the {@code steps}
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
        List<Timeline.Step> steps) {
    public static RaceResult fromJson(String json) throws IOException {
        return ResultJson.parse(json.getBytes(UTF_8), "The text", RaceResult.class);
    }

    public String toJson() {
        return ResultJson.text(this);
    }
}
