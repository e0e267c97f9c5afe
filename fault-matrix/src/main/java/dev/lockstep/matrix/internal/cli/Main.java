package dev.lockstep.matrix.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Terminal;
import dev.lockstep.matrix.internal.judge.BaselineException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.util.Objects;
import picocli.AutoComplete.GenerateCompletion;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The fault-matrix command. */
@Command(
        name = "fault-matrix",
        description = "Applies each mutation of a project and checks that its test fails for the stated reason.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            RunCommand.class,
            ProposeCommand.class,
            CheckCommand.class,
            RecordCommand.class,
            RefreshCommand.class,
            MergeCommand.class,
            GenerateCompletion.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Every row passed",
            "1:A row was not killed or is stale, a proposed mutant survived, or a shard is missing",
            "2:Bad usage or input",
            "3:The project fails without any patch"
        })
public final class Main {
    static final int PASSED = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int BASELINE = 3;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, given) -> refuse(err, e.getMessage() + " (see --help)"))
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (e instanceof BaselineException) {
                        err.println(Terminal.plain(describe(e)));
                        return BASELINE;
                    }
                    return refuse(err, describe(e));
                })
                .execute(arguments);
    }

    static String describe(Exception e) {
        if (e instanceof AccessDeniedException) {
            return e.getMessage() + ": permission denied";
        }
        return e instanceof BadInputException || e instanceof BaselineException
                ? String.valueOf(e.getMessage())
                : e.getClass().getSimpleName() + ": " + e.getMessage();
    }

    private static int refuse(PrintWriter err, String message) {
        err.println("fault-matrix: " + Terminal.plain(message).replace('\n', ' '));
        return USAGE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "fault-matrix " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
