package dev.lockstep.matrix.internal.rows;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.TextFiles;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The edit that the working tree holds, against the last commit. */
public final class WorkingEdit {
    private WorkingEdit() {}

    /** The edit of the named files, or, if none is named, of all that a row can patch. */
    public static List<FileEdit> of(Config config, List<Path> named) throws IOException {
        var git = new Git(config.root());
        Set<String> paths = new TreeSet<>(git.changedSince("HEAD"));
        if (named.isEmpty()) {
            paths.removeIf(path -> !isPatchable(config, config.root().resolve(path)));
        } else {
            paths.addAll(git.untracked());
            Set<Path> wanted = new HashSet<>();
            for (Path file : named) {
                Path real = file.toFile().getCanonicalFile().toPath();
                if (paths.stream().map(config.root()::resolve).noneMatch(real::equals)) {
                    throw new BadInputException(file + " is not a changed file of the project");
                }
                wanted.add(real);
            }
            paths.removeIf(path -> !wanted.contains(config.root().resolve(path)));
        }
        List<FileEdit> edits = new ArrayList<>();
        for (String path : paths) {
            Path file = config.root().resolve(path);
            var edit = new FileEdit(
                    path, git.committed("HEAD", path).orElse(null), Files.exists(file) ? TextFiles.exact(file) : null);
            if (!Lines.comparable(edit.before()).equals(Lines.comparable(edit.after()))) {
                edits.add(edit);
            } else if ((edit.before() == null) != (edit.after() == null)) {
                throw new BadInputException(path + ": a row cannot create or delete an empty file");
            }
        }
        if (edits.isEmpty()) {
            throw new BadInputException(
                    "nothing to record: no source differs from the last commit; make the edit first");
        }
        return edits;
    }

    private static boolean isPatchable(Config config, Path file) {
        if (config.mode() instanceof Config.JavaMode java) {
            return java.moduleOf(file).holds(file);
        }
        return !file.equals(config.file()) && !RowFiles.isRow(file);
    }
}
