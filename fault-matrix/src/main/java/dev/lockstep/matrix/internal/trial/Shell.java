package dev.lockstep.matrix.internal.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Runs the commands of the configuration. */
public record Shell(Workspace workspace, Path directory, Duration timeout) {
    private static final int KEPT_OF_A_FAILURE = 8 << 20;
    /** More, since a kill needs to know that the text is nowhere in it. */
    private static final int KEPT_OF_A_PASS = 64 << 20;

    /** Runs a command with sh. It has passed if it exits with 0; the text is its stdout and stderr together. */
    public Outcome run(String command, String test) throws IOException, InterruptedException {
        return run("", command, test);
    }

    /** The same, after {@code setup}, which no message shows. */
    Outcome run(String setup, String command, String test) throws IOException, InterruptedException {
        requireSpellable(command);
        requireSpellable(test);
        Path own = workspace.newDirectory();
        Path log = own.resolve("output");
        var builder = new ProcessBuilder("sh", "-c", setup + withTestVariable(command))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("FAULT_MATRIX_TEST", test);
        builder.environment()
                .put("TMPDIR", Files.createDirectory(own.resolve("tmp")).toString());
        try (ProcessTree tree = workspace.start(builder)) {
            tree.process().getOutputStream().close();
            if (!tree.process().waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return Outcome.timedOut("`" + command + "`", timeout);
            }
            return tree.process().exitValue() == 0
                    ? new Outcome(Outcome.Kind.PASSED, tail(log, KEPT_OF_A_PASS))
                    : new Outcome(Outcome.Kind.FAILED, tail(log, KEPT_OF_A_FAILURE));
        } finally {
            Workspace.discard(own);
        }
    }

    /** Java would pass on a question mark for each such letter, and as a pattern that may select another test. */
    private static void requireSpellable(String text) {
        Charset ofProcesses = Runtime.version().feature() < 18
                ? Charset.defaultCharset()
                : Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        if (File.separatorChar == '/' && !ofProcesses.newEncoder().canEncode(text)) {
            throw new BadInputException("`" + text + "` cannot be spelt in " + ofProcesses + "; run in a UTF-8 locale");
        }
    }

    private static String tail(Path log, int kept) throws IOException {
        try (InputStream in = Files.newInputStream(log)) {
            long skipped = Math.max(0, Files.size(log) - kept);
            in.skipNBytes(skipped);
            // Colours would split the text that a row expects.
            return (skipped == 0 ? "" : Outcome.CUT)
                    + new String(in.readNBytes(kept), UTF_8).replaceAll("\\e\\[[0-9;]*[mK]", "");
        }
    }

    /** The shell never parses a test's name: {test} becomes a variable, quoted to suit the quotes around it. */
    private static String withTestVariable(String command) {
        var script = new StringBuilder();
        char quote = 0;
        int at = 0;
        while (at < command.length()) {
            if (command.startsWith("{test}", at)) {
                String reopen = quote == 0 ? "" : String.valueOf(quote);
                script.append(reopen).append("\"$FAULT_MATRIX_TEST\"").append(reopen);
                at += "{test}".length();
                continue;
            }
            char next = command.charAt(at++);
            script.append(next);
            if (next == '\\' && quote != '\'' && at < command.length()) {
                script.append(command.charAt(at++));
            } else if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            }
        }
        return script.toString();
    }
}
