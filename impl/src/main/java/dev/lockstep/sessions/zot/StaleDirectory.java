package dev.lockstep.sessions.zot;

import java.nio.file.Path;
import java.util.List;

/** A working directory that was gone at the time of a scan, with its transcripts as they were then. */
public final class StaleDirectory {
    private final Path root;
    private final String cwd;
    private final List<Transcript> transcripts;

    StaleDirectory(Path root, String cwd, List<Transcript> transcripts) {
        this.root = root;
        this.cwd = cwd;
        this.transcripts = List.copyOf(transcripts);
    }

    /** Returns the path as the transcripts spell it, control characters included. */
    public String cwd() {
        return cwd;
    }

    /** Returns the number of transcripts. */
    public int sessions() {
        return transcripts.size();
    }

    /** Returns the total size of the transcripts. */
    public long bytes() {
        return transcripts.stream().mapToLong(Transcript::bytes).sum();
    }

    Path root() {
        return root;
    }

    List<Transcript> transcripts() {
        return transcripts;
    }

    @Override
    public String toString() {
        return cwd;
    }
}
