package dev.lockstep.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Lays out a timeline's races as arrows in its margin, with a track for each of those that overlap. */
final class Arrows {
    private final List<List<Timeline.Race>> tracks = new ArrayList<>();

    Arrows(Timeline timeline) {
        // A file may name steps that it lacks. Such a race keeps its sentence and gets no arrow.
        timeline.races().stream()
                .filter(race -> 0 <= race.earlier()
                        && race.earlier() < race.later()
                        && race.later() < timeline.steps().size())
                .sorted(Comparator.comparingInt(Timeline.Race::earlier))
                .forEach(race -> tracks.stream()
                        .filter(track -> track.get(track.size() - 1).later() < race.earlier())
                        .findFirst()
                        .ifPresentOrElse(track -> track.add(race), () -> tracks.add(new ArrayList<>(List.of(race)))));
    }

    int width() {
        return tracks.size();
    }

    /** How the step's own cell is marked: empty unless an arrow starts or ends there. */
    String mark(int at) {
        List<Timeline.Race> races = tracks.stream().flatMap(List::stream).toList();
        if (races.stream().anyMatch(race -> race.later() == at)) {
            return " racing later";
        }
        return races.stream().anyMatch(race -> race.earlier() == at) ? " racing" : "";
    }

    /** The margin's cells in one row. An arrow that turns towards its step crosses the tracks after its own. */
    List<Map<String, String>> margin(int at) {
        List<Map<String, String>> cells = new ArrayList<>();
        boolean crossed = false;
        for (List<Timeline.Race> track : tracks) {
            String style = crossed ? " joined" : "";
            String title = "";
            for (Timeline.Race race : track) {
                if (race.earlier() <= at && at <= race.later()) {
                    style += at == race.earlier() ? " from" : at == race.later() ? " to" : " past";
                    title = race.text();
                    crossed |= at == race.earlier() || at == race.later();
                }
            }
            cells.add(Map.of("style", style, "title", title));
        }
        return cells;
    }
}
