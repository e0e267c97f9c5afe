package dev.lockstep.matrix.internal.trial;

import dev.lockstep.matrix.internal.rows.FileEdit;
import java.io.IOException;
import java.util.List;

/** Runs tests against edited copies of a project's files. Several threads may use it at once. */
public interface Trials extends AutoCloseable {
    Outcome run(String test, List<FileEdit> edits) throws IOException, InterruptedException;

    @Override
    void close();
}
