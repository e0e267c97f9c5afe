package dev.lockstep.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The report: one HTML file that needs no network and runs no script. */
public final class HtmlReport {
    private HtmlReport() {}

    /**
     * Writes {@code index.html} from whichever of {@code fault-matrix.json}, {@code exploration.json},
     * {@code jcstress.json} and {@code timelines/*.json} the directory holds. A file that cannot be read makes the
     * verdict a failure, and so does a directory with no results. An exploration with a finding is never
     * shown as a pass, because only its test knows whether the finding was expected.
     *
     * @param reportsDirectory where the results are and the page goes; created if it is missing
     * @return the page
     * @throws UncheckedIOException if the page cannot be written
     */
    public static Path write(Path reportsDirectory) {
        try {
            Results results = new ResultFiles(reportsDirectory).read();
            return Page.write(reportsDirectory, results, results.parts());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * As {@link #write(Path)}, for results that no test judges. Any finding is a failure, and its trace is open. A
     * search that found nothing and was not exhausted has no verdict.
     *
     * @return the page
     * @throws UncheckedIOException if the page cannot be written
     */
    public static Path writeJudged(Path reportsDirectory) {
        try {
            return Page.writeJudged(reportsDirectory, new ResultFiles(reportsDirectory).read());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Writes {@code index.html} with a verdict of the caller's own parts, such as {@link Results#parts} and a count of tests.
     *
     * @return the page
     */
    public static Path write(Path reportsDirectory, Results results, List<Part> parts) throws IOException {
        return Page.write(reportsDirectory, results, parts);
    }
}
