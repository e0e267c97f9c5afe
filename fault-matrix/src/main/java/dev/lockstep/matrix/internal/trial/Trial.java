package dev.lockstep.matrix.internal.trial;

import java.io.IOException;

/** One test and one edit, for one thread. Each call runs the test anew. */
public interface Trial extends AutoCloseable {
    Outcome patched(Isolation isolation) throws IOException, InterruptedException;

    /** As {@link #patched} in all but the text of the edited files, which are built again as they were. */
    Outcome control(Isolation isolation) throws IOException, InterruptedException;

    @Override
    void close();

    /** For an edit that undoes the mutation. */
    default Trial reversed() {
        Trial forward = this;
        return new Trial() {
            @Override
            public Outcome patched(Isolation isolation) throws IOException, InterruptedException {
                return forward.control(isolation);
            }

            @Override
            public Outcome control(Isolation isolation) throws IOException, InterruptedException {
                return forward.patched(isolation);
            }

            @Override
            public void close() {
                forward.close();
            }
        };
    }
}
