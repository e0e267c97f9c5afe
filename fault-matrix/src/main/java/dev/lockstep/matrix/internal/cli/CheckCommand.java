package dev.lockstep.matrix.internal.cli;

import dev.lockstep.matrix.internal.judge.Verdict;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.matrix.internal.rows.StaleException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Find stale rows, without building or running anything.")
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(paramLabel = "ID", description = "The rows to check (default: all).")
    private List<String> ids = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Config config = invocation.config();
        List<Row> rows = Rows.read(config, ids);
        int stale = 0;
        for (Row row : rows) {
            try {
                row.apply(config.root());
            } catch (StaleException e) {
                stale++;
                invocation.print("stale " + row.id() + ": " + e.getMessage());
            }
        }
        invocation.print((rows.size() - stale) + " of " + rows.size() + " rows apply."
                + (stale == 0 ? "" : " " + Verdict.STALE.advice()));
        return stale == 0 ? Main.PASSED : Main.FAILED;
    }
}
