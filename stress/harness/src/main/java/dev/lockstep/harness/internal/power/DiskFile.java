package dev.lockstep.harness.internal.power;

import java.nio.file.attribute.FileTime;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A file, directory or link, with what the disk held of it before any step changed it. */
public final class DiskFile {
    /** Is the same in each run for a file that the set-up made. It is zero for any other. */
    final long id;

    final Kind kind;
    final SortedMap<String, DiskFile> entries = new TreeMap<>();

    /** Is null as long as no step has changed it or anything in it. */
    @Nullable
    Start start;

    public enum Kind {
        REGULAR,
        DIRECTORY,
        LINK
    }

    /** Only a link has a target. */
    public record Start(Attributes attributes, FileTime modified, Contents contents, String target) {}

    public DiskFile(long id, Kind kind) {
        this.id = id;
        this.kind = kind;
    }

    public void beganWith(String name, DiskFile file) {
        entries.put(name, file);
    }

    public void beganAs(Start state) {
        start = state;
    }

    public Kind kind() {
        return kind;
    }
}
