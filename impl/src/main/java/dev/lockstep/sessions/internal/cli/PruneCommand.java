package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.config.Config;
import dev.lockstep.sessions.internal.config.ConfigException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Remove old sessions that nothing uses.")
final class PruneCommand implements Callable<Integer> {
    private final SessionsCommand sessions;

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            description = "Whole days (30d) or a duration (720h). Default: sessions.retentionDays in the config.")
    private @Nullable String olderThan;

    @Option(names = "--dry-run", description = "Make every check, and remove nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    PruneCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException, ConfigException {
        Duration age = olderThan == null ? retention() : Age.parse(olderThan);
        if (age.compareTo(SessionStore.MINIMUM_AGE) < 0) {
            throw new IllegalArgumentException(
                    "sessions prune never removes sessions from the last 24 hours; use --older-than 1d or more");
        }
        try (SessionStore store = sessions.openStore();
                Progress progress = new Progress(sessions.terminal())) {
            PruneReport report = store.prune(age, dryRun ? PruneMode.DRY_RUN : PruneMode.REMOVE, progress);
            progress.erase();
            return new ReportPrinter(sessions.terminal(), "session", "last updated before").print(report, json);
        }
    }

    private Duration retention() throws ConfigException {
        Config config = new Config(sessions.surroundings().configFile());
        return config.retention()
                .orElseThrow(() -> new IllegalArgumentException("sessions prune needs a cutoff: pass --older-than 30d,"
                        + " or set " + Config.RETENTION + " in " + config.file()));
    }
}
