package dev.lockstep.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lays a timeline out as a table: a row a step, a lane an actor, and in each lane a track for each lock held at once. */
final class Lanes {
    private Lanes() {}

    static Map<String, Object> of(Timeline timeline, boolean finding) {
        Map<String, List<List<Timeline.Lock>>> lanes = new LinkedHashMap<>();
        Stream.concat(timeline.actors().stream(), timeline.steps().stream().map(Timeline.Step::actor))
                .forEach(actor -> lanes.computeIfAbsent(actor, name -> tracks(timeline, name)));
        var arrows = new Arrows(timeline);
        List<Object> rows = new ArrayList<>();
        for (int at = 0; at < timeline.steps().size(); at++) {
            List<Object> cells = new ArrayList<>();
            Timeline.Step step = timeline.steps().get(at);
            String mark = arrows.mark(at);
            // An arrow runs from the margin through every lane before its step.
            boolean joined = !mark.isEmpty();
            for (var lane : lanes.entrySet()) {
                boolean moves = lane.getKey().equals(step.actor());
                cells.add(Map.of(
                        "bars",
                        bars(lane.getValue(), at),
                        "line",
                        joined ? " joined" : "",
                        "mark",
                        moves ? mark : joined ? " joined" : "",
                        "text",
                        moves ? step.text() : "",
                        "result",
                        moves ? step.result() : ""));
                joined &= !moves;
            }
            rows.add(Map.of("number", at + 1, "margin", arrows.margin(at), "cells", cells));
        }
        String tone = timeline.failure().isEmpty() ? "good" : finding ? "note" : "bad";
        return Map.of(
                "name",
                timeline.name(),
                "failure",
                timeline.failure(),
                "schedule",
                timeline.schedule(),
                "tone",
                tone,
                "status",
                timeline.failure().isEmpty() ? "passed" : finding ? "finding" : "failed",
                "open",
                tone.equals("bad"),
                "lanes",
                lanes.entrySet().stream()
                        .map(lane -> Map.of(
                                "actor", lane.getKey(), "span", lane.getValue().size() + 1))
                        .toList(),
                "races",
                timeline.races().stream().map(Timeline.Race::text).toList(),
                "arrows",
                arrows.width() == 0 ? List.of() : List.of(arrows.width()),
                "steps",
                rows);
    }

    private static List<List<Timeline.Lock>> tracks(Timeline timeline, String actor) {
        List<List<Timeline.Lock>> tracks = new ArrayList<>();
        timeline.locks().stream()
                .filter(lock -> lock.actor().equals(actor))
                .sorted(Comparator.comparingInt(Timeline.Lock::from))
                .forEach(lock -> tracks.stream()
                        .filter(track -> track.get(track.size() - 1).to() < lock.from())
                        .findFirst()
                        .ifPresentOrElse(track -> track.add(lock), () -> tracks.add(new ArrayList<>(List.of(lock)))));
        return tracks;
    }

    private static List<Map<String, String>> bars(List<List<Timeline.Lock>> tracks, int at) {
        return tracks.stream()
                .map(track -> track.stream()
                        .filter(lock -> lock.from() <= at && at <= lock.to())
                        .findFirst()
                        .map(lock -> bar(lock, at))
                        .orElse(Map.of("style", "", "title", "")))
                .toList();
    }

    private static Map<String, String> bar(Timeline.Lock lock, int at) {
        String kind = lock.exclusive() ? "exclusive" : "shared";
        return Map.of(
                "style", kind + (at == lock.from() ? " first" : "") + (at == lock.to() ? " last" : ""),
                "title", kind + " lock on " + lock.path() + ", steps " + (lock.from() + 1) + " to " + (lock.to() + 1));
    }
}
