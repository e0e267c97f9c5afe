package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a trace into the rows of a table. */
final class Rows {
    private static final int LEAST_TO_FOLD = 4;

    private final RecordedTrace trace;
    private final List<Row> rows = new ArrayList<>();
    private final Map<String, String> programs = new HashMap<>();

    /**
     * One line.
     *
     * @param step is null for a remark or a note
     * @param aside the line or the program that took the step
     */
    record Row(@Nullable Step step, String column, String text, String aside) {}

    private Rows(RecordedTrace trace) {
        this.trace = trace;
    }

    static List<Row> of(RecordedTrace trace, int omitted, Predicate<Step> shown) {
        var all = new Rows(trace);
        for (int number = omitted; number <= trace.steps().size(); number++) {
            if (number > omitted && shown.test(trace.steps().get(number - 1))) {
                all.add(trace.steps().get(number - 1));
            }
            for (Remark remark : trace.remarks()) {
                if (remark.afterStep() == number) {
                    all.rows.add(new Row(null, remark.actor(), "(" + remark.text() + ")", ""));
                }
            }
            for (Note note : trace.notes()) {
                if (note.afterStep() == number) {
                    all.rows.add(new Row(null, note.actor(), "# " + Terminal.oneLine(note.text()), ""));
                }
            }
        }
        return all.rows;
    }

    private void add(Step step) {
        Caption caption = trace.captionOf(step);
        boolean plain = step.succeeded() && step.op() != Op.LOCK_SHARED && step.op() != Op.LOCK_EXCLUSIVE;
        String text = caption.text(step)
                + (plain ? "" : "  " + Terminal.oneLine(step.result()))
                + (caption.data().isEmpty() ? "" : "  " + caption.data());
        rows.add(new Row(
                step,
                caption.strand(),
                text,
                Terminal.oneLine(caption.source().isEmpty() ? newProgram(step, caption) : caption.source())));
    }

    /** A program is named where it takes over, in an actor that has several. */
    private String newProgram(Step step, Caption caption) {
        boolean hasOthers = trace.steps().stream()
                .filter(other -> other.actor().equals(step.actor()))
                .map(other -> trace.captionOf(other).program())
                .anyMatch(program -> !program.isEmpty() && !program.equals(caption.program()));
        return hasOthers
                        && !caption.program().isEmpty()
                        && !caption.program().equals(programs.put(caption.strand(), caption.program()))
                ? caption.program()
                : "";
    }

    /** Keeps the first and the last of each run of like steps. Steps on different paths are alike only if neither matters by itself. */
    static List<Row> folded(RecordedTrace trace, List<Row> rows, Predicate<Step> matters) {
        List<Row> folded = new ArrayList<>();
        int start = 0;
        while (start < rows.size()) {
            int end = start + 1;
            while (end < rows.size() && areAlike(trace, rows.get(end - 1), rows.get(end), matters)) {
                end++;
            }
            Row first = rows.get(start);
            folded.addAll(
                    end - start < LEAST_TO_FOLD
                            ? rows.subList(start, end)
                            : List.of(
                                    first,
                                    new Row(null, first.column(), "(" + (end - start - 2) + " more like that)", ""),
                                    rows.get(end - 1)));
            start = end;
        }
        return folded;
    }

    private static boolean areAlike(RecordedTrace trace, Row one, Row other, Predicate<Step> matters) {
        Step first = one.step();
        Step second = other.step();
        return first != null
                && second != null
                && one.column().equals(other.column())
                && trace.captionOf(first).verb().equals(trace.captionOf(second).verb())
                && trace.captionOf(first)
                        .program()
                        .equals(trace.captionOf(second).program())
                && first.result().equals(second.result())
                && !trace.account().marks(first)
                && !trace.account().marks(second)
                && (first.text().equals(second.text()) || !(matters.test(first) || matters.test(second)));
    }
}
