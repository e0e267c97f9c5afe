package dev.lockstep.matrix.internal.trial;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.FileEdit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Trials in any language: each has a fresh copy of the project, so none sees what another has built or left. */
public record CommandTrials(Config config, Config.CommandMode mode, Workspace workspace) implements Trials {
    @Override
    public Outcome run(String test, List<FileEdit> edits) throws IOException, InterruptedException {
        Path place = workspace.newDirectory();
        try {
            // Some build tools take the project's name from its directory.
            Path copy = place.resolve(Objects.toString(config.root().getFileName(), "project"));
            Set<Path> excluded = new HashSet<>(mode.exclude());
            excluded.addAll(List.of(config.root().resolve(".git"), workspace.root()));

            Files.walkFileTree(config.root(), new TreeCopy(config.root(), copy, excluded));
            for (FileEdit edit : edits) {
                write(copy.resolve(edit.path()), edit.after());
            }
            var shell = new Shell(workspace, copy, config.timeout());
            if (!mode.build().isBlank()) {
                Outcome build = shell.run(mode.build(), test);
                if (build.kind() == Outcome.Kind.FAILED) {
                    return new Outcome(Outcome.Kind.UNCOMPILABLE, relative(build.text(), copy));
                }
                if (build.kind() != Outcome.Kind.PASSED) {
                    return build;
                }
            }
            Outcome outcome = shell.run(mode.test(), test);
            return new Outcome(outcome.kind(), relative(outcome.text(), copy));
        } finally {
            Workspace.discard(place);
        }
    }

    private static String relative(String output, Path copy) {
        return output.replace(copy + File.separator, "");
    }

    private static void write(Path file, @Nullable String text) throws IOException {
        if (text == null) {
            Files.deleteIfExists(file);
            return;
        }
        Instant before = Files.exists(file) ? Files.getLastModifiedTime(file).toInstant() : Instant.EPOCH;
        Files.createDirectories(file.getParent());
        file.toFile().setWritable(true);
        Files.writeString(file, text);
        // A cache that keeps whole seconds, as Python's does, must see the edit too.
        Instant distinct = before.plusSeconds(1);
        if (Files.getLastModifiedTime(file).toInstant().isBefore(distinct)) {
            Files.setLastModifiedTime(file, FileTime.from(distinct));
        }
    }

    @Override
    public void close() {
        workspace.close();
    }
}
