package dev.lockstep.bench;

import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The sessions command, as whole processes on a warm page cache. */
record StoreBench(Shell shell, Table table) {
    private static final String SESSIONS = "JDK_JAVA_OPTIONS=-Xmx256m \"$LOCKSTEP/scripts/sessions\" ";
    private static final String BUILD = "\"$LOCKSTEP/scripts/sessions\" --version";
    private static final String PRUNE = SESSIONS + "prune --root store --older-than 30d";
    private static final int EVENTS_IN_2_KB = 8;

    void large(int count) throws Exception {
        shell.time(BUILD);
        List<List<Double>> seconds = table.repeat(table.rounds(), () -> {
            write(count, 5);
            double remove = shell.time("rm -rf store");
            write(count, 5);
            double dry = shell.time(PRUNE + " --dry-run", 0, "Would remove " + count);
            double real = prune(count);
            write(count / 10, 5);
            double tenth = prune(count / 10);
            write(count, 1);
            return new double[] {real, remove, tenth, dry, prune(count)};
        });
        List<Double> real = seconds.get(0);
        String name = "%,d sessions".formatted(count);
        table.print("Prune " + name + ", 256 MB heap", real, "`rm -rf`", seconds.get(1), " s");
        table.print("The same against a tenth as many", real, "%,d".formatted(count / 10), seconds.get(2), " s");
        table.print("Dry run of " + name, seconds.get(3), "real run", real, " s");
        table.print("One chain of " + name, seconds.get(4), "flat store", real, " s");
    }

    void startUp() throws Exception {
        Files.writeString(
                shell.scratch().resolve("Bare.java"), "class Bare { public static void main(String[] a) {} }");
        shell.time("\"${JAVA_HOME:+$JAVA_HOME/bin/}javac\" Bare.java && " + BUILD);
        List<List<Double>> seconds = table.repeat(table.rounds() * 7, () -> {
            write(10, 5);
            return new double[] {prune(10), shell.time("\"${JAVA_HOME:+$JAVA_HOME/bin/}java\" -cp . Bare")};
        });
        table.print("`sessions prune` on ten sessions", seconds.get(0), "bare JVM", seconds.get(1), " s");
    }

    void zot() throws Exception {
        for (int i = 0; i < 20_000; i++) {
            Path file = Files.createDirectories(shell.scratch().resolve("zot/" + i % 200))
                    .resolve(i + ".jsonl");
            String cwd = shell.scratch().resolve("gone-" + i % 200).toString();
            Files.writeString(
                    file,
                    "{\"type\":\"meta\",\"meta\":{\"cwd\":\"" + cwd + "\",\"model\":\"m\"}}\n" + "{}\n".repeat(600));
            if (i % 1000 == 0) {
                try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
                    large.setLength(50_000_000);
                }
            }
        }
        shell.time("mkdir no-transcripts && sync && " + BUILD);
        String dryRun = SESSIONS + "zot prune --dry-run --root ";
        List<List<Double>> seconds = table.repeat(table.rounds() * 3, () -> new double[] {
            shell.time(dryRun + "zot", 0, "20000 sessions") - shell.time(dryRun + "no-transcripts"),
            shell.time("find zot -name '*.jsonl' -exec head -qn1 {} +")
        });
        table.print(
                "zot dry run, 20,000 transcripts, start-up aside",
                seconds.get(0),
                "`find`, `head`",
                seconds.get(1),
                " s");
    }

    private double prune(int count) throws IOException, InterruptedException {
        double seconds = shell.time(PRUNE, 0, "Removed " + count);
        Files.delete(shell.scratch().resolve("store"));
        return seconds;
    }

    /** Makes every nth session a fork of the one before, and syncs, so that no run pays for another's writes. */
    @SuppressWarnings("NullAway") // The fixture is test code, with no annotations. It takes null for no parent.
    private void write(int count, int nth) throws IOException, InterruptedException {
        StoreFiles files = new StoreFiles(shell.scratch().resolve("store"));
        for (int i = 0; i < count; i++) {
            files.session(id(i), StoreFiles.OLD, i > 0 && i % nth == 0 ? id(i - 1) : null, EVENTS_IN_2_KB);
        }
        shell.time("sync");
    }

    private static String id(int number) {
        return "zero_20250110100000_" + (1_736_503_200_000_000_000L + number) + "_1";
    }
}
