package dev.lockstep.matrix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.cli.Main;
import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A small project in a temporary directory, and the real command to run on it. */
record Project(Path root) {
    record Result(int exit, String out, String err) {}

    /** A shell program whose guard keeps names that start with "live", and a test script with several tests. */
    static Project inShell(Path directory) throws IOException {
        var project = new Project(Files.createDirectories(directory.resolve("my project")));
        project.write("fault-matrix.toml", """
                [command]
                build = "sh -n clean.sh"
                test = "sh checks.sh {test}"
                """);
        project.write("clean.sh", """
                # Says what to do with a file.
                decide() {
                  name=$1
                  case $name in live*) echo keep; return ;; esac
                  echo remove
                }
                # The end.
                """);
        project.write("checks.sh", """
                . ./clean.sh
                touch left-behind
                case $1 in
                  keeps_live) [ "$(decide live1)" = keep ] || { echo "a live file was removed, in $PWD"; exit 1; } ;;
                  removes_old) [ "$(decide old)" = remove ] ;;
                  *) echo "no test $1"; exit 1 ;;
                esac
                """);
        return project;
    }

    void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }

    String read(String path) throws IOException {
        return Files.readString(root.resolve(path));
    }

    void edit(String path, String from, String to) throws IOException {
        assertThat(read(path)).contains(from);
        write(path, read(path).replace(from, to));
    }

    void row(String id, String test, String failsWith, String path, String from, String to) throws IOException {
        String diff =
                DiffWriter.of(List.of(new FileEdit(path, read(path), read(path).replace(from, to))));
        write("mutations/" + id + ".patch", Row.format("Edit " + id, test, failsWith, diff));
    }

    void killedRow(String id) throws IOException {
        row(id, "keeps_live", "a live file was removed", "clean.sh", "live*", "never");
    }

    /** A row that changes only a comment, and that no honest run can kill. */
    void harmlessRow(String id) throws IOException {
        row(id, "keeps_live", "a live file was removed", "clean.sh", "The end", "Done");
    }

    /** Adds a line to the start of every test. */
    void beforeEachTest(String line) throws IOException {
        write("checks.sh", line + "\n" + read("checks.sh"));
    }

    Result matrix(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] all = Stream.concat(Stream.of(arguments), Stream.of("--config=" + root.resolve("fault-matrix.toml")))
                .toArray(String[]::new);
        int exit = Main.run(new PrintWriter(out, true), new PrintWriter(err, true), all);
        return new Result(exit, out.toString(), err.toString());
    }

    Map<String, RowResult> results() throws IOException {
        Map<String, RowResult> rows = new LinkedHashMap<>();
        new ResultFiles(root.resolve("target/reports"))
                .read()
                .matrix()
                .orElseThrow()
                .rows()
                .forEach(row -> rows.put(row.id(), row));
        return rows;
    }

    List<String> verdicts() throws IOException {
        return results().values().stream()
                .map(row -> row.id() + " " + row.verdict())
                .toList();
    }

    /** Every file and its content, the reports aside. */
    Map<Path, String> files() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (!file.startsWith(root.resolve("target/reports"))) {
                    files.put(file, Files.readString(file, ISO_8859_1));
                }
            }
        }
        return files;
    }

    void commit() throws IOException, InterruptedException {
        assertThat(sh("git init -q && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm t"))
                .isZero();
    }

    int sh(String command) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("sh", "-c", command)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        return builder.start().waitFor();
    }
}
