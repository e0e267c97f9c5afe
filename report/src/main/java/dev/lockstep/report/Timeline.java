package dev.lockstep.report;

import java.util.List;

/** One file of the timelines directory. {@code failure} is empty if the scenario passed. */
public record Timeline(
        String name, String failure, String schedule, List<String> actors, List<Step> steps, List<Lock> locks) {
    /** One operation of one actor. */
    public record Step(String actor, String text, String result) {}

    /** A lock held from one index of the steps to another, inclusive. */
    public record Lock(String actor, String path, boolean exclusive, int from, int to) {}
}
