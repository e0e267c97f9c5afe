package dev.lockstep.matrix.internal.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Terminal;
import dev.lockstep.report.HtmlReport;
import dev.lockstep.report.MatrixResult;
import dev.lockstep.report.MutantsResult;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes fault-matrix.json, fault-matrix.md, mutants.json and index.html. */
public final class Reports {
    private static final int CELL_CHARACTERS = 300;

    private Reports() {}

    /**
     * Removes an earlier run's reports, so that a run that is killed leaves no green behind, and refuses a directory
     * that could not take the new ones.
     */
    public static void prepare(Path directory) {
        prepare(directory, files -> {
            files.removeMatrix();
            Files.deleteIfExists(directory.resolve("fault-matrix.md"));
        });
    }

    /** The same for {@code propose}, which leaves the rows' results where they are. */
    public static void prepareForMutants(Path directory) {
        prepare(directory, ResultFiles::removeMutants);
    }

    private interface Removal {
        void from(ResultFiles files) throws IOException;
    }

    private static void prepare(Path directory, Removal removal) {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new BadInputException(directory + " is not a directory; the reports need one");
        }
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(directory), "probe", ".tmp"));
            removal.from(new ResultFiles(directory));
            Files.deleteIfExists(directory.resolve("index.html"));
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write the reports in " + directory + " (" + e + "), so no row was run", e);
        }
    }

    public static void write(Path directory, MatrixResult result) throws IOException {
        new ResultFiles(directory).put(result);
        Files.write(directory.resolve("fault-matrix.md"), markdown(result).getBytes(UTF_8));
        HtmlReport.write(directory);
    }

    public static void write(Path directory, MutantsResult result) throws IOException {
        new ResultFiles(directory).put(result);
        HtmlReport.write(directory);
    }

    private static String markdown(MatrixResult result) {
        var page = new StringBuilder("# Fault matrix\n\n**" + (result.passed() ? "Passed" : "Failed") + ":** ");
        page.append(text(result.summary())).append("\n\n");
        if (!result.problem().isEmpty()) {
            page.append(text(result.problem())).append("\n\n");
        }
        page.append("| Id | Edit | Test | Failure | Verdict |\n|---|---|---|---|---|\n");
        for (RowResult row : result.rows()) {
            String verdict = (row.killed() ? row.verdict() : "**" + row.verdict() + "**")
                    + (row.modelled().isEmpty() ? "" : " (modelled: " + text(row.modelled()) + ")");
            page.append(String.join(
                            " | ",
                            "| " + text(row.id()),
                            text(row.edit()),
                            text(row.test()),
                            text(excerpt(row)),
                            verdict))
                    .append(" |\n");
        }
        return page.toString();
    }

    /** The part of a long failure that holds the expected text. */
    private static String excerpt(RowResult row) {
        String all = row.message().replaceAll("\\s+", " ");
        int found = all.indexOf(row.failsWith().replaceAll("\\s+", " "));
        int from = Math.max(0, Math.min(found - CELL_CHARACTERS / 3, all.length() - CELL_CHARACTERS));
        int to = Math.min(all.length(), from + CELL_CHARACTERS);
        return (from > 0 ? "…" : "") + all.substring(from, to) + (to < all.length() ? "…" : "");
    }

    /** One line in which nothing is markup, a mention or a link. */
    private static String text(String raw) {
        return Terminal.oneLine(raw.replaceAll("[\\s\\p{Cc}]+", " "))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\\\`*_\\[\\]|~$@]|:(?=//)|(?<=www)\\.|^[#+=-]", "\\\\$0");
    }
}
