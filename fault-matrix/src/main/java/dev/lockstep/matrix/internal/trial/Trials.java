package dev.lockstep.matrix.internal.trial;

import dev.lockstep.matrix.internal.rows.FileEdit;
import java.io.IOException;
import java.util.List;

/** Sets up trials of a project, or of one of its modules. Several threads may use it at once. */
public interface Trials extends AutoCloseable {
    Trial prepare(String test, List<FileEdit> edits) throws IOException, InterruptedException;

    /** The ways in which a test can be run here, the cheapest first. */
    List<Isolation> isolations();

    @Override
    void close();
}
