package dev.lockstep.harness.internal.cli;

import dev.lockstep.internal.Terminal;
import dev.lockstep.report.JunitXml;
import dev.lockstep.report.RaceResult;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "merge", description = "Judge a search from the results of all its shards.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MergeCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "What a search with --shard and --json has printed.")
    List<Path> files;

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the result as JUnit XML.")
    @Nullable
    Path junit;

    @Override
    public Integer call() {
        Shards shards = Shards.read(files);
        RaceResult merged = shards.merged();
        spec.commandLine().getOut().println(json ? merged.toJson() : Terminal.plain(text(merged, shards.count())));
        if (junit != null) {
            JunitXml.write(junit, each(merged).toList());
        }
        return shards.verdict().exitCode;
    }

    private static Stream<RaceResult> each(RaceResult merged) {
        return Stream.concat(Stream.of(merged), merged.further().stream());
    }

    private static String text(RaceResult merged, int count) {
        if (merged.finding().isEmpty()) {
            return merged.name() + ": no finding in " + merged.schedules() + " schedules of " + count + " shards, "
                    + (merged.exhausted() ? "exhausted" : "NOT exhausted: " + String.join("; ", merged.gaps()))
                    + (merged.bound().isEmpty() ? "" : " (" + merged.bound() + ")");
        }
        return each(merged)
                .map(found -> Stream.of(found.finding(), found.race(), "Schedule: " + found.schedule())
                        .filter(line -> !line.isEmpty())
                        .collect(Collectors.joining("\n")))
                .collect(Collectors.joining("\n\n"));
    }
}
