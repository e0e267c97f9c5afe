package dev.lockstep.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The time to the same verdict, for the last commit and for an earlier one. */
record ReleaseBench(Shell shell, Table table, String release) {
    private static final List<String> SIDES = List.of("now", "before");

    void races(List<Path> files) throws Exception {
        build();
        double sumOfLogs = 0;
        for (Path file : files) {
            Path copy = shell.scratch().resolve("race");
            shell.time("rm -rf race && cp -R "
                    + Shell.word(String.valueOf(file.toAbsolutePath().getParent())) + " race");
            String name = String.valueOf(file.getFileName());
            Table.Round round = () -> each(side -> shell.time(
                    side + "/scripts/lockstep explore "
                            + Shell.word(copy.resolve(name).toString()),
                    0,
                    ", exhausted"));
            List<List<Double>> seconds = table.repeat(table.rounds(), round);
            table.print(
                    "Native race, "
                            + requireNonNull(file.toAbsolutePath().getParent()).getFileName() + "/" + name,
                    seconds.get(0),
                    release,
                    seconds.get(1),
                    " s");
            sumOfLogs += Math.log(Table.median(seconds.get(0)) / Table.median(seconds.get(1)));
        }
        table.print("Native races, geometric mean", "", "", Table.figure(Math.exp(sumOfLogs / files.size())) + "×");
    }

    void pairs() throws Exception {
        build();
        String maven = "mvn -B -o -Dquick -Dexcluded.tags= -Dlockstep.jobs="
                + Runtime.getRuntime().availableProcessors()
                + " -pl stress/scenarios -am test -Dsurefire.failIfNoSpecifiedTests=false -Dtest=PairExplorationTest";
        List<List<Double>> seconds = table.repeat(
                table.rounds(),
                () -> each(side -> {
                    shell.time("cd " + side + " && " + maven, 0, "BUILD SUCCESS");
                    Matcher elapsed =
                            Pattern.compile("Time elapsed: ([0-9.]+) s").matcher(shell.output());
                    return Double.parseDouble(
                            elapsed.results().findFirst().orElseThrow().group(1));
                }));
        table.print("The nine pairs", seconds.get(0), release, seconds.get(1), " s");
    }

    void maven(String goals) throws Exception {
        List<List<Double>> seconds = table.repeat(table.rounds(), () -> {
            cloneBoth();
            return each(side -> shell.time("cd " + side + " && mvn -B " + goals, 0, "BUILD SUCCESS"));
        });
        table.print("`mvn " + goals + "`, fresh clone", seconds.get(0), release, seconds.get(1), " s");
    }

    private interface Side {
        double seconds(String folder) throws Exception;
    }

    private static double[] each(Side side) throws Exception {
        return new double[] {side.seconds(SIDES.get(0)), side.seconds(SIDES.get(1))};
    }

    private void build() throws Exception {
        cloneBoth();
        each(side -> shell.time(side + "/scripts/lockstep --version"));
    }

    private void cloneBoth() throws Exception {
        shell.time(
                "rm -rf now before && git clone -q \"$LOCKSTEP\" now && git clone -q \"$LOCKSTEP\" before && git -C before checkout -q "
                        + Shell.word(release));
    }
}
