package dev.lockstep.matrix.internal.copy;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.RowFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A tree to copy. {@code keptLinks} are links, or folders of links, that the user allows to lead out of the copy. */
public record Original(Path root, Set<Path> excluded, List<Path> keptLinks) {
    /** Leaves out what the user excludes, the repository, the rows and the run's own directory. */
    public static Original of(Path root, Config config, Config.Copying copying, Path workspace) throws IOException {
        Set<Path> excluded = new HashSet<>(copying.exclude());
        excluded.addAll(List.of(root.resolve(".git"), workspace));
        for (Path rows : RowFiles.footprint(config.mutations())) {
            excluded.addAll(List.of(rows, rows.toFile().getCanonicalFile().toPath()));
        }
        return new Original(root, excluded, copying.keepLinks());
    }

    boolean copies(Path path) {
        return path.startsWith(root) && excluded.stream().noneMatch(path::startsWith);
    }
}
