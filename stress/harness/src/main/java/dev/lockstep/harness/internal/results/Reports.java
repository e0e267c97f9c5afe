package dev.lockstep.harness.internal.results;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Remark;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.SearchResult;
import dev.lockstep.report.Timeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes {@code exploration.json} and the timelines into a reports directory. */
public record Reports(Path directory) {
    /** Returns the directory that {@code lockstep.reports} names, or nothing if that is the empty string. */
    public static Optional<Reports> configured() {
        String directory = System.getProperty("lockstep.reports", "target/reports");
        return directory.isEmpty() ? Optional.empty() : Optional.of(new Reports(Path.of(directory)));
    }

    public void writeExploration(Summary summary) {
        String name = summary.plan().name();
        Optional<Finding> found = Wording.finding(summary);
        var search = new SearchResult(
                name,
                summary.plan().actorNames(),
                summary.schedules(),
                summary.exhausted(),
                summary.elapsed().toMillis() / 1000.0,
                Wording.bound(summary),
                found.map(Finding::message).orElse(""),
                summary.gaps().stream()
                        .map(gap -> new SearchResult.Gap(Wording.key(gap.kind()), Wording.of(gap)))
                        .toList());
        try {
            new ResultFiles(directory).put(search);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        found.ifPresentOrElse(
                finding -> writeTimeline(name, finding.message(), (RecordedTrace) finding.trace()),
                () -> removeTimeline(name));
        for (int index = 0; index < summary.further().size(); index++) {
            Finding further = summary.further().get(index);
            writeTimeline(name + " (finding " + (index + 2) + ")", further.message(), (RecordedTrace) further.trace());
        }
    }

    public void writeTimeline(String name, String failure, RecordedTrace trace) {
        List<Timeline.Lock> locks = trace.locks().stream()
                .map(lock -> new Timeline.Lock(
                        trace.actors().get(lock.actor()), lock.path(), lock.exclusive(), lock.from(), lock.to()))
                .toList();
        List<Timeline.Race> races = Stream.ofNullable(trace.account().clash())
                .map(clash -> new Timeline.Race(
                        clash.earlier().number() - 1, clash.later().number() - 1, clash.sentence()))
                .toList();
        try {
            new ResultFiles(directory)
                    .put(new Timeline(name, failure, trace.schedule(), trace.actors(), steps(trace), locks, races));
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    public static List<Timeline.Step> steps(Trace trace) {
        return trace.steps().stream()
                .map(step -> new Timeline.Step(
                        step.actor(),
                        trace instanceof RecordedTrace recorded ? recorded.textOf(step) : step.text(),
                        step.result() + inTheCut(trace, step)))
                .toList();
    }

    private static String inTheCut(Trace trace, Step step) {
        return (trace instanceof RecordedTrace recorded ? recorded.remarks() : List.<Remark>of())
                .stream()
                        .filter(remark -> remark.afterStep() == step.number()
                                && List.of(Remark.LOST, Remark.CUT).contains(remark.text()))
                        .map(remark -> ", " + remark.text())
                        .collect(Collectors.joining());
    }

    /** Removes what an earlier failure left, so that the report does not show it as today's. */
    public void removeTimeline(String name) {
        try {
            new ResultFiles(directory).removeTimeline(name);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("Cannot update the report in " + directory + ": " + cause, cause);
    }
}
