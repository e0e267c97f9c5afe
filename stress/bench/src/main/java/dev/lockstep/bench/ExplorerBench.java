package dev.lockstep.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.scenarios.support.Races;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** Schedules a second, and how many the reduction saves. */
record ExplorerBench(Shell shell, Table table) {
    static final String SHELL_PAIR = "stress/examples/native/append/race.toml";
    private static final int UNTRACED_RUNS = 250;

    void jvm() throws Exception {
        long schedules = 0;
        BigInteger orders = BigInteger.ZERO;
        for (String opponent : Races.opponents().keySet()) {
            ExplorationResult result = Races.pair(opponent).countingOrders().run();
            if (!result.exhausted()) {
                throw new IllegalStateException(result.toString());
            }
            schedules += result.schedules();
            orders = orders.add(result.orders().orElseThrow());
        }
        // The nine pairs have warmed the workers, as they do in the gate.
        List<List<Double>> rates = table.repeat(table.rounds(), () -> new double[] {
            rate(Races.pair("fork").run()),
            rate(Races.pair("fork").cold().maxSchedules(8).run())
        });
        table.print("Explorer, prune against fork", rates.get(0), "fresh JVMs", rates.get(1), " schedules/s");
        table.print(
                "Schedules to exhaust the nine pairs",
                String.valueOf(schedules),
                "brute force, counted: " + Table.figure(orders.doubleValue()),
                Table.figure(orders.doubleValue() / schedules) + "× fewer");
    }

    void shellPair() throws Exception {

        JsonNode race =
                new TomlMapper().readTree(shell.home().resolve(SHELL_PAIR).toFile());
        Map<String, String> scripts = Map.of("setup", "/setup", "a", "/actors/a", "b", "/actors/b", "check", "/check");
        for (var script : scripts.entrySet()) {
            Files.writeString(
                    shell.scratch().resolve(script.getKey()),
                    race.at(script.getValue()).asText());
        }
        String untraced = "export LOCKSTEP_ROOT=.; for run in $(seq " + UNTRACED_RUNS
                + "); do sh setup; sh a & sh b; wait; sh check || exit; done";
        List<List<Double>> rates = table.repeat(table.rounds(), () -> {
            shell.time("\"$LOCKSTEP/scripts/lockstep\" explore --json \"$LOCKSTEP/" + SHELL_PAIR + "\" 2>/dev/null");
            JsonNode result = new ObjectMapper().readTree(shell.output());
            return new double[] {
                result.get("schedules").asDouble() / result.get("seconds").asDouble(),
                UNTRACED_RUNS / shell.time(untraced)
            };
        });
        table.print("Native driver, a shell pair", rates.get(0), "untraced", rates.get(1), " schedules/s");
    }

    private static double rate(ExplorationResult result) {
        return result.schedules() / (result.elapsed().toNanos() / 1e9);
    }
}
