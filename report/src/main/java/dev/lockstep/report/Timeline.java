package dev.lockstep.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** One file of the timelines directory. {@code failure} is empty if the scenario passed. */
public record Timeline(
        String name,
        String failure,
        String schedule,
        List<String> actors,
        List<Step> steps,
        List<Lock> locks,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Race> races) {
    /** A timeline with no race marked. */
    public Timeline(
            String name, String failure, String schedule, List<String> actors, List<Step> steps, List<Lock> locks) {
        this(name, failure, schedule, actors, steps, locks, List.of());
    }

    /** One operation of one actor. */
    public record Step(String actor, String text, String result) {}

    /** A lock held from one index of the steps to another, inclusive. */
    public record Lock(String actor, String path, boolean exclusive, int from, int to) {}

    /**
     * Two steps whose order matters, as indexes into the steps.
     *
     * @param text one sentence, which counts steps from 1 as the page does
     */
    public record Race(int earlier, int later, String text) {}
}
