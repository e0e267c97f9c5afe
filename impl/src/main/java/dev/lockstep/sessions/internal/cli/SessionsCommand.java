package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.config.ConfigException;
import dev.lockstep.sessions.internal.disk.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command line: the flags that every command takes, and how errors end. */
@Command(
        name = "sessions",
        description = "Reads and cleans a coding agent's session store.",
        footer = "%nExit codes: 0 success, 1 something failed or was refused, 2 usage or config.")
public final class SessionsCommand {
    static final int FAILED = 1;
    static final int USAGE = 2;
    private static final String COMPLETION = "generate-completion";

    private final Surroundings surroundings;

    @Option(names = "--root", paramLabel = "DIR", scope = ScopeType.INHERIT, description = "The store's directory.")
    private @Nullable String root;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private SessionsCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    /** Runs one command and returns its exit code. */
    public static int run(Surroundings surroundings, String... arguments) {
        Terminal terminal = surroundings.terminal();
        SessionsCommand sessions = new SessionsCommand(surroundings);
        CommandLine line = new CommandLine(sessions);
        line.getCommandSpec().versionProvider(() -> new String[] {"sessions " + version()});
        Map<String, Supplier<Object>> commands = sessions.commands();
        // Reflecting on the commands that were not asked for is a large part of a short run.
        if (arguments.length > 0 && commands.containsKey(arguments[0]) && !arguments[0].equals(COMPLETION)) {
            commands.keySet().removeIf(name -> !name.equals(arguments[0]));
        }
        commands.forEach((name, command) -> line.addSubcommand(name, command.get()));
        int code = line.setExpandAtFiles(false)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((error, unused) -> usageError(terminal, error))
                .setExecutionExceptionHandler((error, command, parsed) -> failure(terminal, error))
                .execute(arguments);
        terminal.err().flush();
        // checkError flushes first. A report that went to a full disk is no success.
        return terminal.out().checkError() && code == 0 ? FAILED : code;
    }

    private Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("prune", () -> new PruneCommand(this));
        commands.put("list", () -> new ListCommand(this));
        commands.put("lineage", () -> new LineageCommand(this));
        commands.put("tree", () -> new TreeCommand(this));
        commands.put("rename", () -> new RenameCommand(this));
        commands.put("config", () -> new ConfigCommand(this));
        commands.put("exec", () -> new ExecCommand(this));
        commands.put("resume", () -> new ResumeCommand(this));
        commands.put("acp", () -> new AcpCommand(this));
        commands.put("zot", () -> ZotPruneCommand.underZot(this));
        commands.put("jp", () -> JpPruneCommand.underJp(this));
        commands.put(COMPLETION, CompletionCommand::new);
        return commands;
    }

    static String version() {
        return Optional.ofNullable(SessionsCommand.class.getPackage().getImplementationVersion())
                .orElse("(not packaged)");
    }

    private static int usageError(Terminal terminal, CommandLine.ParameterException error) {
        String command = error.getCommandLine().getCommandSpec().qualifiedName();
        terminal.remark("sessions: " + error.getMessage() + " (see " + command + " --help)");
        return USAGE;
    }

    private static int failure(Terminal terminal, Exception error) throws Exception {
        boolean usage = error instanceof ConfigException || error instanceof IllegalArgumentException;
        if (!usage && !(error instanceof IOException)) {
            throw error;
        }
        String cause = Causes.describe(error);
        terminal.remark(cause.startsWith("sessions ") ? cause : "sessions: " + cause);
        return usage ? USAGE : FAILED;
    }

    Surroundings surroundings() {
        return surroundings;
    }

    Terminal terminal() {
        return surroundings.terminal();
    }

    /** Returns the value of {@code --root}. An empty one, as from an unset variable, must not mean the default. */
    Optional<Path> chosenRoot() {
        if (root != null && root.isBlank()) {
            throw new IllegalArgumentException("--root needs a directory, and was given an empty value");
        }
        return Optional.ofNullable(root).map(surroundings::path);
    }

    SessionStore openStore() {
        return new SessionStore(
                chosenRoot().orElseGet(surroundings::defaultRoot), surroundings.clock(), surroundings.locks());
    }
}
