package dev.lockstep.matrix.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.PumpStreamHandler;

/** Asks git about the project. Paths are relative to {@code root}, which may lie below the top of the repository. */
public record Git(Path root) {
    /** The same repository, asked from its top. */
    public Optional<Git> top() {
        return run("rev-parse", "--show-toplevel").map(line -> new Git(Path.of(line.replaceFirst("\n$", ""))));
    }

    public String commit(String revision) {
        return run("rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
                .orElseThrow(() ->
                        new BadInputException("'" + revision + "' is not a revision of a git repository at " + root))
                .strip();
    }

    /** The tracked files and the submodules that differ between a revision and the working tree. */
    public List<String> changedSince(String revision) {
        return names(
                "diff",
                "--name-only",
                "--no-renames",
                "--ignore-submodules=none",
                "--relative",
                "-z",
                commit(revision),
                "--");
    }

    /** The files in the index. A submodule is one entry. */
    public List<String> tracked() {
        return names("ls-files", "-z");
    }

    /** The links and the submodules of a commit. */
    public List<String> linksAndSubmodules(String commit) {
        return names("ls-tree", "-r", "-z", commit).stream()
                .filter(entry -> entry.startsWith("120000") || entry.startsWith("160000"))
                .map(entry -> entry.substring(entry.indexOf('\t') + 1))
                .toList();
    }

    public List<String> untracked() {
        return names("ls-files", "--others", "--exclude-standard", "-z");
    }

    /** A file as it was in a commit, if it was there. */
    public Optional<String> committed(String commit, String path) {
        return run("cat-file", "blob", commit + ":./" + path);
    }

    private List<String> names(String... arguments) {
        String output =
                run(arguments).orElseThrow(() -> new BadInputException("git " + arguments[0] + " failed in " + root));
        return Stream.of(output.split("\0", -1)).filter(name -> !name.isEmpty()).toList();
    }

    private Optional<String> run(String... arguments) {
        var output = new ByteArrayOutputStream();
        try {
            DefaultExecutor.builder()
                    .setWorkingDirectory(root.toFile())
                    .setExecuteStreamHandler(new PumpStreamHandler(output, OutputStream.nullOutputStream()))
                    .get()
                    .execute(new CommandLine("git")
                            .addArgument("--no-optional-locks")
                            .addArguments(arguments, false));
            return Optional.of(output.toString(UTF_8));
        } catch (ExecuteException refused) {
            return Optional.empty();
        } catch (IOException e) {
            throw new BadInputException("this needs git, which could not be run: " + e.getMessage(), e);
        }
    }
}
