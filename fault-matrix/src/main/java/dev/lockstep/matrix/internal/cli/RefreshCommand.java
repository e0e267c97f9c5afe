package dev.lockstep.matrix.internal.cli;

import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.Relocation;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.matrix.internal.rows.StaleException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "refresh", description = "Rewrite rows whose code has moved or whose context has changed.")
final class RefreshCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(paramLabel = "ID", description = "The rows to refresh (default: all).")
    private List<String> ids = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Config config = invocation.config();
        List<Row> rows = Rows.read(config, ids);
        int refreshed = 0;
        int stale = 0;
        for (Row row : rows) {
            try {
                if (!row.isInPlace(config.root())) {
                    String diff = DiffWriter.of(Relocation.of(row, config.root()));
                    Files.writeString(row.file(), Row.format(row.edit(), row.test(), row.failsWith(), diff));
                    refreshed++;
                    invocation.print("refreshed " + row.id());
                }
            } catch (StaleException e) {
                stale++;
                invocation.print("cannot refresh " + row.id() + ": " + e.getMessage()
                        + "; make the edit again and record it with --force");
            }
        }
        invocation.print(refreshed + " refreshed, " + (rows.size() - refreshed - stale) + " unchanged, " + stale
                + " still stale." + (refreshed == 0 ? "" : " Run the refreshed rows to confirm them."));
        return stale == 0 ? Main.PASSED : Main.FAILED;
    }
}
