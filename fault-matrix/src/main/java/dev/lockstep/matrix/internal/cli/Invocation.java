package dev.lockstep.matrix.internal.cli;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Terminal;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every subcommand has: a configuration and somewhere to print. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Invocation {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--config", paramLabel = "FILE", description = "The configuration (default: fault-matrix.toml).")
    private Path file = Path.of("fault-matrix.toml");

    Config config() throws IOException {
        if (!Files.exists(file)) {
            throw new BadInputException(file + ": no such file; run in its directory, or give --config FILE");
        }
        return Config.read(file);
    }

    /** The directory for reports: the given one, or else target/reports beside the configuration. */
    Path reports(@Nullable Path given) {
        return given != null ? given : file.resolveSibling("target").resolve("reports");
    }

    boolean hasConfig() {
        return Files.exists(file);
    }

    void print(String text) {
        spec.commandLine().getOut().println(Terminal.plain(text));
    }

    void print(RowResult row) {
        print(String.format("%-13s %-5s %s", row.verdict(), row.id(), row.edit())
                + (row.modelled().isEmpty() ? "" : " (modelled: " + row.modelled() + ")"));
        if (!row.killed()) {
            print(row.explanation().indent(4).stripTrailing());
        }
    }

    void printSurvivor(RowResult mutant) {
        print("\n" + mutant.verdict() + " " + mutant.edit() + "\n"
                + String.join("\n", mutant.diff().stripTrailing(), mutant.message(), mutant.advice())
                        .indent(4)
                        .stripTrailing());
    }
}
