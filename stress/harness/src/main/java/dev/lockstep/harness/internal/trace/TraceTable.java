package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a trace with a column for each actor, and one more for each strand that runs beside its first. */
final class TraceTable {
    private static final int MAX_STEPS = 500;
    private static final int GAP = 3;

    private TraceTable() {}

    private record Row(String number, String column, String text, String source) {
        Row(String column, String text) {
            this("", column, text, "");
        }
    }

    static String draw(Trace trace) {
        return draw(trace, step -> true);
    }

    /** Leaves out some steps. The others keep their numbers. */
    static String draw(Trace trace, Predicate<Step> wanted) {
        List<Remark> remarks = trace instanceof RecordedTrace recorded ? recorded.remarks() : List.of();
        Set<Integer> repeated = new HashSet<>();
        for (Remark remark : remarks) {
            IntStream.iterate(remark.afterStep(), number -> number > 0, number -> number - 1)
                    .filter(number -> trace.steps().get(number - 1).actor().equals(remark.actor()))
                    .limit(remark.hides())
                    .forEach(repeated::add);
        }
        Predicate<Step> shown = wanted.and(step -> !repeated.contains(step.number()));
        List<Step> kept = trace.steps().stream().filter(shown).toList();
        int omitted =
                kept.size() > MAX_STEPS ? kept.get(kept.size() - MAX_STEPS).number() - 1 : 0;
        List<Row> rows = rows(trace, remarks, omitted, shown);
        List<String> columns = columns(trace, rows);
        int margin = Math.max(3, Integer.toString(trace.steps().size()).length());
        int[] widths = columns.stream().mapToInt(String::length).toArray();
        for (Row row : rows) {
            int column = columns.indexOf(row.column());
            widths[column] = Math.max(widths[column], row.text().length());
        }

        StringBuilder header = new StringBuilder(" ".repeat(margin + 2));
        int[] starts = new int[widths.length];
        for (int column = 0; column < widths.length; column++) {
            starts[column] = header.length();
            String name = columns.get(column);
            header.append(name).append(" ".repeat(widths[column] + GAP - name.length()));
        }
        StringBuilder table = new StringBuilder(header.toString().stripTrailing()).append('\n');
        if (omitted > 0) {
            table.append("(").append(omitted).append(" earlier steps)\n");
        }
        for (Row row : rows) {
            int start = starts[columns.indexOf(row.column())];
            table.append(" ".repeat(margin - row.number().length())).append(row.number());
            table.append(" ".repeat(start - margin)).append(row.text());
            if (!row.source().isEmpty()) {
                table.append(" ".repeat(header.length() - start - row.text().length()))
                        .append(row.source());
            }
            table.append('\n');
        }
        return table.toString();
    }

    private static List<String> columns(Trace trace, List<Row> rows) {
        return trace.actors().stream()
                .flatMap(actor -> Stream.concat(
                        Stream.of(actor), rows.stream().map(Row::column).filter(name -> name.startsWith(actor + "/"))))
                .distinct()
                .toList();
    }

    private static List<Row> rows(Trace trace, List<Remark> remarks, int omitted, Predicate<Step> shown) {
        List<Row> rows = new ArrayList<>();
        for (int number = omitted; number <= trace.steps().size(); number++) {
            if (number > omitted && shown.test(trace.steps().get(number - 1))) {
                Step step = trace.steps().get(number - 1);
                boolean plain = step.succeeded() && step.op() != Op.LOCK_SHARED && step.op() != Op.LOCK_EXCLUSIVE;
                String text = plain ? step.text() : step.text() + "  " + Terminal.oneLine(step.result());
                String strand = trace instanceof RecordedTrace recorded
                        ? recorded.strands().get(number - 1)
                        : step.actor();
                String source = trace instanceof RecordedTrace recorded
                        ? recorded.sources().get(number - 1)
                        : "";
                rows.add(new Row(Integer.toString(number), strand, text, Terminal.oneLine(source)));
            }
            for (Remark remark : remarks) {
                if (remark.afterStep() == number) {
                    rows.add(new Row(remark.actor(), "(" + remark.text() + ")"));
                }
            }
            for (Note note : trace.notes()) {
                if (note.afterStep() == number) {
                    rows.add(new Row(note.actor(), "# " + Terminal.oneLine(note.text())));
                }
            }
        }
        return rows;
    }
}
