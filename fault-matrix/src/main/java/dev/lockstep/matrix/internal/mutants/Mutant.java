package dev.lockstep.matrix.internal.mutants;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.matrix.internal.rows.FileEdit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One way to take a guard out of one file. */
public final class Mutant {
    private static final int ID_DIGITS = 6;

    private final Source source;
    private final int line;
    private final String name;
    private final Change change;

    /**
     * What an operator proposes.
     *
     * @param spellings edits that do the same. The first that compiles is used.
     * @param probe absent if any test may reach the change
     * @param artifact names an exception which shows that the edit broke the code, and not that a guard is missing
     */
    record Change(String edit, List<List<Splice>> spellings, Optional<Probe> probe, String artifact) {}

    Mutant(Source source, int line, String name, Change change) {
        this.source = source;
        this.line = line;
        this.name = name;
        this.change = change;
    }

    /** The file, relative to the project. */
    public String path() {
        return source.path();
    }

    public int line() {
        return line;
    }

    /** The method and the edit. It is unique in the file, and stays the same when the code moves. */
    public String name() {
        return name;
    }

    /** Fit to be a row's. */
    public String id() {
        String digest =
                UUID.nameUUIDFromBytes((path() + "\n" + name).getBytes(UTF_8)).toString();
        return path().replaceAll("^.*/|\\.java$", "") + "-" + digest.substring(0, ID_DIGITS);
    }

    public List<FileEdit> spellings() {
        return change.spellings().stream()
                .map(splices -> new FileEdit(path(), source.text(), Splice.apply(source.text(), splices)))
                .toList();
    }

    /** Whether a failure with this text says nothing about the guard. */
    public boolean isArtifact(String failure) {
        return !change.artifact().isEmpty() && failure.contains(change.artifact());
    }

    Optional<Probe> probe() {
        return change.probe();
    }

    String original() {
        return source.text();
    }
}
