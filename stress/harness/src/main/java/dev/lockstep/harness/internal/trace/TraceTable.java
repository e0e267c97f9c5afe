package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Draws a trace with a column for each actor. */
public final class TraceTable {
    private static final int MAX_STEPS = 500;
    private static final int GAP = 3;

    private TraceTable() {}

    private record Row(String number, int column, String text) {}

    static String draw(Trace trace) {
        return draw(trace, step -> true);
    }

    /** Leaves out some steps. The others keep their numbers. */
    public static String draw(Trace trace, Predicate<Step> shown) {
        List<Step> kept = trace.steps().stream().filter(shown).toList();
        int omitted =
                kept.size() > MAX_STEPS ? kept.get(kept.size() - MAX_STEPS).number() - 1 : 0;
        List<Row> rows = rows(trace, omitted, shown);
        int margin = Math.max(3, Integer.toString(trace.steps().size()).length());
        int[] widths = trace.actors().stream().mapToInt(String::length).toArray();
        rows.forEach(row ->
                widths[row.column()] = Math.max(widths[row.column()], row.text().length()));

        StringBuilder header = new StringBuilder(" ".repeat(margin + 2));
        int[] starts = new int[widths.length];
        for (int column = 0; column < widths.length; column++) {
            starts[column] = header.length();
            String name = trace.actors().get(column);
            header.append(name).append(" ".repeat(widths[column] + GAP - name.length()));
        }
        StringBuilder table = new StringBuilder(header.toString().stripTrailing()).append('\n');
        if (omitted > 0) {
            table.append("(").append(omitted).append(" earlier steps)\n");
        }
        for (Row row : rows) {
            table.append(" ".repeat(margin - row.number().length())).append(row.number());
            table.append(" ".repeat(starts[row.column()] - margin))
                    .append(row.text())
                    .append('\n');
        }
        return table.toString();
    }

    private static List<Row> rows(Trace trace, int omitted, Predicate<Step> shown) {
        List<Row> rows = new ArrayList<>();
        for (int number = omitted; number <= trace.steps().size(); number++) {
            if (number > omitted && shown.test(trace.steps().get(number - 1))) {
                Step step = trace.steps().get(number - 1);
                boolean plain = step.succeeded() && step.op() != Op.LOCK_SHARED && step.op() != Op.LOCK_EXCLUSIVE;
                String text = plain ? step.text() : step.text() + "  " + Terminal.oneLine(step.result());
                rows.add(new Row(Integer.toString(number), trace.actors().indexOf(step.actor()), text));
            }
            for (Note note : trace.notes()) {
                if (note.afterStep() == number) {
                    rows.add(new Row("", trace.actors().indexOf(note.actor()), "# " + Terminal.oneLine(note.text())));
                }
            }
        }
        return rows;
    }
}
