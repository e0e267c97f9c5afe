package dev.lockstep.matrix.internal.cli;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Shard;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code run} and {@code propose} share. */
final class Selection {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the reports go (default: target/reports beside the configuration).")
    @Nullable
    Path out;

    @Option(
            names = "--since",
            paramLabel = "REF",
            description = "Only what a change since this git revision may concern.")
    @Nullable
    String since;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description =
                    "How many to work on at once (default: the number of CPUs, at most 8). Kills are confirmed in turn"
                            + " unless the configuration has independent = true.")
    private int jobs = Math.min(8, Runtime.getRuntime().availableProcessors());

    @Option(names = "--shard", paramLabel = "K/N", description = "Only the Kth of N shares; see merge.")
    private String shard = "";

    @Option(names = "--no-build", description = "Skip the build command of a [java] project.")
    boolean noBuild;

    int jobs() {
        if (jobs < 1 || jobs > 256) {
            throw new BadInputException("--jobs must be from 1 to 256");
        }
        return jobs;
    }

    Shard shard() {
        return Shard.parse(shard);
    }
}
