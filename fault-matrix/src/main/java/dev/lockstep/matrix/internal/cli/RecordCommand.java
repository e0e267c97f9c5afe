package dev.lockstep.matrix.internal.cli;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.RowFiles;
import dev.lockstep.matrix.internal.rows.WorkingEdit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "record", description = "Turn the uncommitted edit in the working tree into a row.")
final class RecordCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(index = "0", paramLabel = "ID", description = "The new row's id.")
    private String id = "";

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "The edited files (default: every changed file; in a [java] project, every changed source).")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--test", required = true, paramLabel = "TEST", description = "The test that must notice the edit.")
    private String test = "";

    @Option(names = "--edit", required = true, paramLabel = "TEXT", description = "What the edit does.")
    private String edit = "";

    @Option(
            names = "--fails-with",
            paramLabel = "TEXT",
            description = "What the failure must hold (default: proposed from the failure).")
    private @Nullable String failsWith;

    @Option(names = "--force", description = "Replace a row with this id.")
    private boolean force;

    @Option(names = "--no-build", description = "Skip the build command of a [java] project.")
    private boolean noBuild;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!id.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,99}")) {
            throw new BadInputException("'" + id + "' is not an id; use letters, digits, '.', '_' and '-'");
        }
        if (Stream.of(test, edit, Objects.toString(failsWith, "-"))
                .anyMatch(text -> text.isBlank() || text.contains("\n"))) {
            throw new BadInputException("--test, --edit and --fails-with each take one line of text");
        }
        Config config = invocation.config();
        Path file = RowFiles.byId(config.mutations())
                .getOrDefault(id, config.mutations().resolve(id + ".patch"));
        if (Files.exists(file) && !force) {
            throw new BadInputException(file + " exists; give --force to replace it");
        }
        List<FileEdit> edits = WorkingEdit.of(config, files);
        String diff = DiffWriter.of(edits);
        // Refuses, before any test runs, what could not be read back.
        Row.parse(file, Row.format(edit, test, "-", diff), config.root());

        Judge.Recording recording;
        try (Judge judge = Judge.open(config, noBuild ? Judge.Classes.BUILT : Judge.Classes.BUILD)) {
            recording = judge.record(test.strip(), edits, failsWith);
        }
        String failure = recording.failure().strip().indent(4);
        if (!recording.refusal().isEmpty()) {
            invocation.print(("Not recorded: " + recording.refusal() + "\n" + failure).stripTrailing());
            return Main.FAILED;
        }
        Files.createDirectories(config.mutations());
        Files.writeString(file, Row.format(edit.strip(), test.strip(), recording.failsWith(), diff));
        invocation.print("The test failed with:\n" + failure + "Wrote " + file + "\nFails-with: "
                + recording.failsWith() + "\nCheck that line, then undo the edit in "
                + edits.stream().map(FileEdit::path).collect(Collectors.joining(", ")) + " and run the row.");
        return Main.PASSED;
    }
}
