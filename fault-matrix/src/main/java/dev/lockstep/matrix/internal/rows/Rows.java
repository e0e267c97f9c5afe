package dev.lockstep.matrix.internal.rows;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.matrix.internal.project.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The rows of a project, in the order in which people count them. */
public final class Rows {
    /** P2 comes before P10. */
    public static final Comparator<String> NATURAL_ORDER =
            Comparator.comparing(Rows::padded, String.CASE_INSENSITIVE_ORDER).thenComparing(Comparator.naturalOrder());

    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    private Rows() {}

    /** The rows with these ids, or all of them when there are no ids. */
    public static List<Row> read(Config config, List<String> ids) throws IOException {
        Map<String, Path> files = files(config.mutations());
        for (String id : ids) {
            if (!files.containsKey(id)) {
                throw new BadInputException("no row " + id + " in " + config.mutations());
            }
        }
        List<Row> rows = new ArrayList<>();
        for (var entry : files.entrySet()) {
            if (ids.isEmpty() || ids.contains(entry.getKey())) {
                rows.add(Row.read(entry.getValue(), config.root()));
            }
        }
        rows.sort(Comparator.comparing(row -> rank(config.order(), row.id())));
        return rows;
    }

    /** All rows, of a project that may have none yet. */
    public static List<Row> ifAny(Config config) throws IOException {
        return RowFiles.byId(config.mutations()).isEmpty() ? List.of() : read(config, List.of());
    }

    public static int count(Config config) throws IOException {
        return files(config.mutations()).size();
    }

    private static Map<String, Path> files(Path directory) throws IOException {
        Map<String, Path> files = RowFiles.byId(directory);
        if (files.isEmpty()) {
            throw new BadInputException("no rows: " + directory + " holds no .patch file; add one with `record`");
        }
        return files;
    }

    private static int rank(List<String> order, String id) {
        int rank = order.indexOf(NUMBER.split(id, 2)[0]);
        return rank < 0 ? order.size() : rank;
    }

    private static String padded(String id) {
        return NUMBER.matcher(id)
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }
}
