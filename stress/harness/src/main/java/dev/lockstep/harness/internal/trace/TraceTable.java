package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.trace.Rows.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws a trace with a column for each actor, and one more for each strand that runs beside its first. A row has only one
 * cell, so columns may overlap where the width is short.
 */
final class TraceTable {
    private static final int MAX_STEPS = 500;
    private static final int GAP = 3;
    private static final int LEAST_INDENT = 6;
    private static final int LEAST_TEXT = 24;
    private static final String ELLIPSIS = "...";

    private final RecordedTrace trace;
    private final List<Row> rows;
    private final List<String> columns;
    private final int margin;
    private final int[] starts;
    private final int edge;

    private TraceTable(RecordedTrace trace, List<Row> rows, int width) {
        this.trace = trace;
        this.rows = rows;
        columns = trace.actors().stream()
                .flatMap(actor -> Stream.concat(
                        Stream.of(actor), rows.stream().map(Row::column).filter(name -> name.startsWith(actor + "/"))))
                .distinct()
                .toList();
        margin = Math.max(
                3,
                Integer.toString(trace.steps().size()).length()
                        + (trace.account().clash() == null ? 0 : 1));
        int[] widths = columns.stream().mapToInt(String::length).toArray();
        for (Row row : rows) {
            int column = columns.indexOf(row.column());
            widths[column] = Math.max(widths[column], row.text().length());
        }
        int aside = rows.stream().mapToInt(row -> row.aside().length()).max().orElse(0);
        int room = width - margin - 2 - (aside == 0 ? 0 : aside + GAP);
        int natural = IntStream.of(widths).sum() + GAP * (widths.length - 1);
        int widest = Math.min(IntStream.of(widths).max().orElse(0), room * 2 / 3);
        int indent =
                natural <= room ? natural : Math.max(LEAST_INDENT, (room - widest) / Math.max(1, widths.length - 1));
        starts = new int[widths.length];
        int end = 0;
        for (int column = 0, start = margin + 2; column < widths.length; column++) {
            starts[column] = start;
            end = Math.max(end, start + Math.min(widths[column], Math.max(LEAST_TEXT, margin + 2 + room - start)));
            start += Math.max(columns.get(column).length() + 1, Math.min(widths[column] + GAP, indent));
        }
        edge = end;
    }

    static String draw(RecordedTrace trace) {
        return draw(trace, step -> true, rows -> rows, Integer.MAX_VALUE / 2);
    }

    /** Leaves out some steps. The others keep their numbers. */
    static String draw(RecordedTrace trace, Predicate<Step> wanted, UnaryOperator<List<Row>> folding, int width) {
        Set<Integer> repeated = new HashSet<>();
        for (Remark remark : trace.remarks()) {
            IntStream.iterate(remark.afterStep(), number -> number > 0, number -> number - 1)
                    .filter(number -> trace.steps().get(number - 1).actor().equals(remark.actor()))
                    .limit(remark.hides())
                    .forEach(repeated::add);
        }
        Predicate<Step> shown =
                wanted.and(step -> !repeated.contains(step.number())).or(trace.account()::marks);
        List<Step> kept = trace.steps().stream().filter(shown).toList();
        int omitted =
                kept.size() > MAX_STEPS ? kept.get(kept.size() - MAX_STEPS).number() - 1 : 0;
        return new TraceTable(trace, folding.apply(Rows.of(trace, omitted, shown)), width).text(omitted);
    }

    private String text(int omitted) {
        StringBuilder table = new StringBuilder();
        for (int column = 0; column < starts.length; column++) {
            table.append(" ".repeat(starts[column] - table.length())).append(columns.get(column));
        }
        table.append(omitted > 0 ? "\n(" + omitted + " earlier steps)\n" : "\n");
        for (Row row : rows) {
            Step step = row.step();
            String number = step == null ? "" : (trace.account().marks(step) ? "*" : "") + step.number();
            int start = starts[columns.indexOf(row.column())];
            String text = fitted(row.text(), edge - start);
            table.append(" ".repeat(margin - number.length()))
                    .append(number)
                    .append(" ".repeat(start - margin))
                    .append(text);
            if (!row.aside().isEmpty()) {
                table.append(" ".repeat(edge + GAP - start - text.length())).append(row.aside());
            }
            table.append('\n');
        }
        return table.toString();
    }

    /** The verb is at the start, and the last name and the result are at the end. */
    static String fitted(String text, int width) {
        int kept = width - ELLIPSIS.length();
        return text.length() <= width
                ? text
                : text.substring(0, kept / 3) + ELLIPSIS + text.substring(text.length() - (kept - kept / 3));
    }
}
