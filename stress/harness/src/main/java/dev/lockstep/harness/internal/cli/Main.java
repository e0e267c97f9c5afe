package dev.lockstep.harness.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.internal.ptrace.process.Orphans;
import dev.lockstep.internal.Terminal;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.AutoComplete.GenerateCompletion;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code lockstep}. */
@Command(
        name = "lockstep",
        description = "Finds an order of file operations in which unmodified programs go wrong.",
        subcommands = {
            OneLineCommand.class,
            ExploreCommand.class,
            ReplayCommand.class,
            MergeCommand.class,
            GenerateCompletion.class
        },
        mixinStandardHelpOptions = true,
        versionProvider = Main.class,
        scope = ScopeType.INHERIT,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:exhausted, with no violation",
            "1:a violation or a deadlock",
            "2:a usage or set-up error, or a command that cannot be run",
            "3:no verdict: a budget ran out, an actor hung or was nondeterministic, or the search has a gap"
        })
public final class Main implements IVersionProvider {
    public static void main(String[] arguments) {
        Orphans.allow();
        Screen.use();
        int code = run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments);
        Orphans.reap();
        System.exit(code);
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine command = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, typed) -> refuse(
                        e.getCommandLine(),
                        e.getMessage() + "; see "
                                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help"))
                .setExecutionExceptionHandler(
                        (e, failed, parsed) -> refuse(failed, Objects.toString(e.getMessage(), e.toString())));
        try {
            return command.execute(arguments);
        } catch (Abort abort) {
            tell(command, String.valueOf(abort.getMessage()));
            return Verdict.UNUSABLE.exitCode;
        } catch (OutOfMemoryError e) {
            // The JVM's own exit code for this is 1, which would claim a violation.
            return refuse(command, "out of memory");
        }
    }

    private static int refuse(CommandLine command, String why) {
        tell(command, why);
        return Verdict.UNUSABLE.exitCode;
    }

    static void tell(CommandLine command, String line) {
        command.getErr().println("lockstep: " + Terminal.plain(line).replace('\n', ' '));
    }

    @Override
    public String[] getVersion() {
        return new String[] {
            "lockstep " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
        };
    }
}
