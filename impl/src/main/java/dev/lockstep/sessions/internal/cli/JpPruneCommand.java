package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.jp.JpWorkspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Remove jp's expired conversations that nothing uses. It takes --workspace, not --root.")
final class JpPruneCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Option(
            names = "--workspace",
            paramLabel = "DIR",
            description = "A folder in the workspace. Default: the working directory.")
    private @Nullable String workspace;

    @Option(names = "--dry-run", description = "Make every check, and remove nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    @Command(description = "Clean a jp workspace.")
    private static final class Jp {}

    private JpPruneCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    static CommandLine underJp(SessionsCommand sessions) {
        return new CommandLine(new Jp()).addSubcommand("prune", new JpPruneCommand(sessions));
    }

    @Override
    public Integer call() throws IOException {
        // Ignoring it would prune a workspace other than the one that was meant.
        if (sessions.chosenRoot().isPresent()) {
            throw new IllegalArgumentException("sessions jp prune takes --workspace, not --root");
        }
        Surroundings surroundings = sessions.surroundings();
        Path start = start(surroundings);
        PruneReport report = JpWorkspace.find(start, userData(surroundings), surroundings.clock(), surroundings.locks())
                .orElseThrow(() -> new IllegalArgumentException("no .jp folder in " + start + " or above it"))
                .prune(dryRun ? PruneMode.DRY_RUN : PruneMode.REMOVE);
        return new ReportPrinter(sessions.terminal(), "conversation", "expired by").print(report, json);
    }

    private Path start(Surroundings surroundings) throws IOException {
        if (workspace == null) {
            return surroundings.path("");
        }
        if (workspace.isBlank()) {
            throw new IllegalArgumentException("--workspace needs a directory, and was given an empty value");
        }
        Path start = surroundings.path(workspace);
        if (!Folders.exists(start)) {
            throw new IllegalArgumentException("--workspace " + start + ": no such directory");
        }
        return start;
    }

    private static Path userData(Surroundings surroundings) {
        String underApplicationData = surroundings.isWindows() ? "jp/data" : "jp";
        return surroundings
                .variable("JP_USER_DATA_DIR")
                .or(() -> surroundings.absoluteVariable("XDG_DATA_HOME").map(data -> data.resolve("jp")))
                .or(() -> surroundings.applicationData().map(data -> data.resolve(underApplicationData)))
                .orElseGet(() -> surroundings.home().resolve(".local/share/jp"));
    }
}
