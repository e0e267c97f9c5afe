package dev.lockstep.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The matrix, in a clone of the last commit, with dependencies cached. */
record BuildBench(Shell shell, Table table) {
    private static final String CLONE = "rm -rf clone && git clone -q \"$LOCKSTEP\" clone";

    void matrix(int baselineRows) throws Exception {
        shell.time(CLONE + " && cd clone && mvn -B -q -o -Dquick -DskipTests package");
        Path rows = shell.scratch().resolve("clone/fault-matrix/mutations");
        List<String> ids;
        try (Stream<Path> files = Files.list(rows)) {
            ids = files.map(file -> file.getFileName().toString().replace(".patch", ""))
                    .filter(id -> id.matches("[PCKFLERNAD]\\d+"))
                    .sorted()
                    .toList();
        }
        String run = "cd clone && scripts/fault-matrix run --no-build " + String.join(" ", ids);
        List<Double> ours = table.repeat(table.rounds(), () -> new double[] {shell.time(run, 0, "44 of 44")})
                .get(0);

        List<Double> perRow = new ArrayList<>();
        for (int i = 0; i < baselineRows; i++) {
            String id = ids.get(i * ids.size() / baselineRows);
            String test = Files.readAllLines(rows.resolve(id + ".patch")).get(1).substring("Test: ".length());
            String module = test.startsWith("dev.lockstep.scenarios") ? "stress/scenarios" : "impl";
            // Lint is off, which favours the baseline.
            String maven = "mvn -B -o -Dquick -Pstress -am -pl " + module
                    + " test -Dsurefire.failIfNoSpecifiedTests=false -Dtest='" + test + "'";
            perRow.add(shell.time(
                    "cd clone && git apply fault-matrix/mutations/" + id + ".patch && " + maven,
                    1,
                    "There are test failures"));
            shell.time("git -C clone checkout -q .");
        }
        double total =
                perRow.stream().mapToDouble(Double::doubleValue).average().orElseThrow() * ids.size();
        table.print(
                "The 44 rows",
                Table.figure(Table.median(ours)) + " s",
                "Maven for each" + (baselineRows < ids.size() ? ", scaled up from " + baselineRows + " rows: " : ": ")
                        + Table.figure(total) + " s",
                Table.spread(ours.stream().map(seconds -> total / seconds).toList(), "× faster"));
    }
}
