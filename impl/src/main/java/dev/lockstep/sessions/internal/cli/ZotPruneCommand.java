package dev.lockstep.sessions.internal.cli;

import static dev.lockstep.sessions.internal.cli.ReportPrinter.count;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.zot.Scan;
import dev.lockstep.sessions.zot.StaleDirectory;
import dev.lockstep.sessions.zot.ZotStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = {"Delete zot's sessions whose working directory is gone.", ZotPruneCommand.CAUTION})
final class ZotPruneCommand implements Callable<Integer> {
    static final String CAUTION = "A project on an unmounted volume looks deleted too.";

    private final SessionsCommand sessions;

    @Option(names = "--dry-run", description = "List the directories, and delete nothing.")
    private boolean dryRun;

    @Option(names = "--all", description = "Select every directory without asking.")
    private boolean all;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask for confirmation. Needs --all.")
    private boolean yes;

    @Option(names = "--json", description = "Print the report as JSON. Questions go to stderr.")
    private boolean json;

    @Command(description = "Clean zot's store.")
    private static final class Zot {}

    private ZotPruneCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    static CommandLine underZot(SessionsCommand sessions) {
        return new CommandLine(new Zot()).addSubcommand("prune", new ZotPruneCommand(sessions));
    }

    @Override
    public Integer call() throws IOException {
        if (yes && dryRun) {
            throw new IllegalArgumentException("--yes cannot go with --dry-run");
        }
        if (yes && !all) {
            throw new IllegalArgumentException("--yes needs --all");
        }
        Surroundings surroundings = sessions.surroundings();
        Terminal terminal = sessions.terminal();
        Path root = sessions.chosenRoot().orElseGet(() -> zotHome(surroundings).resolve("sessions"));
        ZotStore store = new ZotStore(root, surroundings.clock());
        Scan scan = store.scan();
        scan.warnings().forEach(terminal::warn);
        ReportPrinter printer = new ReportPrinter(terminal, "session", "");
        if (json) {
            Terminal stderr = new Terminal(terminal.err(), terminal.err(), terminal.interactive());
            List<StaleDirectory> chosen = dryRun || yes ? scan.stale() : choose(scan.stale(), stderr);
            return printer.print(store.prune(chosen, dryRun ? PruneMode.DRY_RUN : PruneMode.REMOVE), true);
        }
        List<StaleDirectory> chosen = choose(scan.stale(), terminal);
        if (chosen.isEmpty()) {
            return 0;
        }
        PruneReport report = store.prune(chosen, PruneMode.REMOVE);
        report.warnings().forEach(terminal::warn);
        printer.printFailures(report);
        long thinned = report.removed().stream()
                .map(PruneReport.Entry::title)
                .distinct()
                .count();
        terminal.line("deleted " + count(report.removed().size(), "session") + " from " + directories(thinned));
        return report.failed().isEmpty() ? 0 : SessionsCommand.FAILED;
    }

    /** Lists the directories, and returns those that the user wants deleted. */
    private List<StaleDirectory> choose(List<StaleDirectory> stale, Terminal terminal) throws IOException {
        if (stale.isEmpty()) {
            terminal.line("no stale session directories found");
            return List.of();
        }
        terminal.line("stale session directories:");
        for (int i = 0; i < stale.size(); i++) {
            StaleDirectory directory = stale.get(i);
            String size = count(directory.sessions(), "session") + ", " + directory.bytes() + " bytes";
            terminal.line("  " + (i + 1) + ". " + directory.cwd() + " (" + size + ")");
        }
        if (dryRun) {
            terminal.line("dry run: " + total(stale) + " would be deleted");
            return List.of();
        }
        if (!yes) {
            terminal.line(CAUTION);
        }
        Prompt prompt = new Prompt(sessions.surroundings().in(), terminal);
        List<StaleDirectory> chosen =
                all ? stale : Selection.of(prompt.ask("select directories to delete (1,3-5, all or none):"), stale);
        if (chosen.isEmpty() || !(yes || confirms(prompt, chosen))) {
            terminal.line("no sessions deleted");
            return List.of();
        }
        return chosen;
    }

    private static boolean confirms(Prompt prompt, List<StaleDirectory> chosen) throws IOException {
        return prompt.ask("permanently delete " + total(chosen) + "? [y/N]").matches("(?i)y|yes");
    }

    private static String total(List<StaleDirectory> directories) {
        int transcripts =
                directories.stream().mapToInt(StaleDirectory::sessions).sum();
        return count(transcripts, "session") + " in " + directories(directories.size());
    }

    private static String directories(long number) {
        return number + (number == 1 ? " directory" : " directories");
    }

    private static Path zotHome(Surroundings surroundings) {
        return surroundings
                .variable("ZOT_HOME")
                .orElseGet(() -> surroundings
                        .variable("XDG_STATE_HOME")
                        .or(surroundings::applicationData)
                        .orElseGet(() -> surroundings.home().resolve(".local/state"))
                        .resolve("zot"));
    }
}
