package dev.lockstep.matrix.internal.trial;

import dev.lockstep.matrix.internal.copy.Original;
import dev.lockstep.matrix.internal.copy.ProjectCopy;
import dev.lockstep.matrix.internal.output.BuildErrors;
import dev.lockstep.matrix.internal.output.HeldOutput;
import dev.lockstep.matrix.internal.output.SourceQuotes;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.FileEdit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Trials in any language: each has a fresh copy of the project, so none sees what another has built or left. */
public final class CommandTrials implements Trials {
    private final Config config;
    private final Config.CommandMode mode;
    private final Workspace workspace;
    private final Original original;

    public CommandTrials(Config config, Config.CommandMode mode, Workspace workspace) throws IOException {
        this.config = config;
        this.mode = mode;
        this.workspace = workspace;
        original = Original.of(config.root(), config, mode.copying(), workspace.root());
    }

    @Override
    public List<Isolation> isolations() {
        return List.of(Isolation.SHARED, Isolation.ALONE);
    }

    @Override
    public Trial prepare(String test, List<FileEdit> edits) {
        return new Trial() {
            @Override
            public Outcome patched(Isolation isolation) throws IOException, InterruptedException {
                return run(test, edits);
            }

            @Override
            public Outcome control(Isolation isolation) throws IOException, InterruptedException {
                return run(test, edits.stream().map(FileEdit::withoutChange).toList());
            }

            @Override
            public void close() {}
        };
    }

    private Outcome run(String test, List<FileEdit> edits) throws IOException, InterruptedException {
        Path place = workspace.newDirectory();
        try {
            Path copy = new ProjectCopy(original, place).of(config.root());
            for (FileEdit edit : edits) {
                write(copy.resolve(edit.path()), edit.after());
            }
            // That a file is gone can be noticed without reading anything.
            var watch = new ReadWatch(
                    edits.stream().anyMatch(edit -> edit.after() == null)
                            ? List.of()
                            : edits.stream()
                                    .map(edit -> copy.resolve(edit.path()))
                                    .toList());
            return watch.annotate(buildAndTest(test, copy, edits));
        } finally {
            Workspace.discard(place);
        }
    }

    private Outcome buildAndTest(String test, Path copy, List<FileEdit> edits)
            throws IOException, InterruptedException {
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
        String setup = HeldOutput.request(
                Files.exists(copy.resolve("go.mod")) || mode.test().contains("go test"));
        Outcome ran;
        if (mode.junitXml().isBlank()) {
            ran = shell.run(setup, mode.test(), test);
        } else {
            var reports = new JunitXml(copy, mode.junitXml());
            reports.deleteOld();
            ran = reports.outcome(test, shell.run(mode.test(), test));
        }
        var outcome = new Outcome(ran.kind(), relative(ran.text(), copy));
        if (outcome.kind() != Outcome.Kind.FAILED) {
            return outcome;
        }
        List<Path> patched =
                edits.stream().map(edit -> copy.resolve(edit.path())).toList();
        return !patched.isEmpty() && BuildErrors.areIn(ran.text(), patched)
                ? new Outcome(
                        Outcome.Kind.CRASHED, "The code does not compile, so nothing was tested:\n" + outcome.text())
                : outcome.withEvidence(relative(SourceQuotes.removeFrom(ran.text(), copy), copy));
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
    public void close() {}
}
