package dev.lockstep.harness;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Names the step at which {@link Actor#runUntil} stops. Paths are globs relative to the root, as {@link
 * java.nio.file.FileSystem#getPathMatcher} reads them, and the root itself is ".".
 */
public final class StepMatcher {
    private final Set<Op> ops;
    private final String description;
    private final Predicate<String> paths;
    private final int occurrence;

    private StepMatcher(Set<Op> ops, String description, Predicate<String> paths, int occurrence) {
        this.ops = ops;
        this.description = description;
        this.paths = paths;
        this.occurrence = occurrence;
    }

    private static StepMatcher of(Set<Op> ops, String word, String glob) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
        return new StepMatcher(ops, word + " " + glob, path -> !path.isEmpty() && matcher.matches(Path.of(path)), 0);
    }

    /** Matches an operation on a path. A rename or a link matches by either of its paths. */
    public static StepMatcher step(Op op, String glob) {
        return of(Set.of(op), op.toString(), glob);
    }

    /** Matches any operation on a path. */
    public static StepMatcher anyStep(String glob) {
        return of(EnumSet.complementOf(EnumSet.of(Op.PAUSE)), "any step on", glob);
    }

    /** Matches an open, whether or not it may create the file. */
    public static StepMatcher open(String glob) {
        return of(Set.of(Op.OPEN, Op.CREATE), "open", glob);
    }

    /** Matches an open that may create the file. */
    public static StepMatcher create(String glob) {
        return step(Op.CREATE, glob);
    }

    /** Matches a write. */
    public static StepMatcher write(String glob) {
        return step(Op.WRITE, glob);
    }

    /** Matches the listing of a directory. */
    public static StepMatcher list(String glob) {
        return step(Op.LIST, glob);
    }

    /** Matches the making of a directory. */
    public static StepMatcher mkdir(String glob) {
        return step(Op.MKDIR, glob);
    }

    /** Matches the removal of a file or a directory. */
    public static StepMatcher delete(String glob) {
        return step(Op.DELETE, glob);
    }

    /** Matches a rename from or to a path. */
    public static StepMatcher rename(String glob) {
        return step(Op.RENAME, glob);
    }

    /** Matches a try for a shared lock. */
    public static StepMatcher lockShared(String glob) {
        return step(Op.LOCK_SHARED, glob);
    }

    /** Matches a try for an exclusive lock. */
    public static StepMatcher lockExclusive(String glob) {
        return step(Op.LOCK_EXCLUSIVE, glob);
    }

    /** Matches {@link Context#pause} with exactly this label. */
    public static StepMatcher pause(String label) {
        return new StepMatcher(Set.of(Op.PAUSE), "pause " + label, label::equals, 0);
    }

    /** Matches the exit, before which the actor still holds the locks that it has not released. */
    public static StepMatcher exit() {
        return new StepMatcher(Set.of(Op.EXIT), "exit", path -> true, 0);
    }

    /** Is {@code matcher.nth(2)}. */
    public static StepMatcher secondTime(StepMatcher matcher) {
        return matcher.nth(2);
    }

    /** Matches only the nth such step, counted from 1 since the actor started. */
    public StepMatcher nth(int n) {
        if (n < 1) {
            throw new IllegalArgumentException("Steps are counted from 1, so " + n + " names none");
        }
        return new StepMatcher(ops, description, paths, n);
    }

    boolean matches(Op op, String path, String target) {
        return ops.contains(op) && (paths.test(path) || paths.test(target));
    }

    boolean accepts(long earlierMatches) {
        return occurrence == 0 || earlierMatches == occurrence - 1;
    }

    @Override
    public String toString() {
        return occurrence == 0 ? description : description + " (time " + occurrence + ")";
    }
}
