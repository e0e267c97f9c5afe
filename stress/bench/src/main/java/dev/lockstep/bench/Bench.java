package dev.lockstep.bench;

import dev.lockstep.sessions.internal.disk.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Measures Lockstep beside its baselines, and prints a Markdown table.")
public final class Bench implements Callable<Integer> {
    enum Part {
        PRUNE,
        ZOT,
        START,
        MATRIX,
        EXPLORER,
        NATIVE,
        RACES,
        PAIRS,
        GATE
    }

    @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Part> parts = List.of(Part.values());

    @Option(names = "--repeats", description = "Rounds of each measurement. Default: ${DEFAULT-VALUE}.")
    int repeats = 3;

    @Option(names = "--sessions", description = "Size of the large store. Default: ${DEFAULT-VALUE}.")
    int sessions = 100_000;

    @Option(names = "--baseline-rows", description = "How many of the 44 rows Maven runs. Default: ${DEFAULT-VALUE}.")
    int baselineRows = 44;

    @Option(
            names = "--release",
            description = "The commit that races, pairs and gate compare with. Default: ${DEFAULT-VALUE}.")
    String release = "3e22021";

    @Option(
            names = "--race",
            paramLabel = "FILE",
            description = "A race file that passes in both. Default: the append example.")
    List<Path> races = new ArrayList<>();

    @Option(names = "--dir", description = "Where the stores are made. Default: ${DEFAULT-VALUE}.")
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Path scratch = Files.createTempDirectory(directory.toAbsolutePath(), "lockstep-bench");
        Shell shell = new Shell(Path.of(System.getProperty("lockstep.home")), scratch);
        Table table = new Table(repeats);
        var beside = new ReleaseBench(shell, table, release);
        System.out.printf(
                "%d CPUs, Java %s, stores on %s%n%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                Files.getFileStore(scratch).type());
        table.printHeading();
        try {
            for (Part part : parts) {
                switch (part) {
                    case PRUNE -> new StoreBench(shell, table).large(sessions);
                    case ZOT -> new StoreBench(shell, table).zot();
                    case START -> new StoreBench(shell, table).startUp();
                    case MATRIX -> new BuildBench(shell, table).matrix(baselineRows);
                    case RACES ->
                        beside.races(races.isEmpty() ? List.of(shell.home().resolve(ExplorerBench.SHELL_PAIR)) : races);
                    case PAIRS -> beside.pairs();
                    case GATE -> {
                        beside.maven("verify");
                        beside.maven("verify -T1C");
                        beside.maven("verify -Pstress");
                    }
                    case EXPLORER -> new ExplorerBench(shell, table).jvm();
                    case NATIVE -> new ExplorerBench(shell, table).shellPair();
                }
            }
        } finally {
            Tree.under(scratch).delete();
            Files.delete(scratch);
        }
        return 0;
    }
}
