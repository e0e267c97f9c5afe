package dev.lockstep.harness.internal.driver;

/**
 * What the steps of a schedule mean. A schedule begins with the words for it, such as {@code @2 @unsorted}.
 *
 * @param version the kinds of step that a schedule counts. A step of a later kind runs along with the one before it,
 *     as it did when the schedule was written.
 * @param unsorted whether JVM actors get a listing in the file system's own order
 */
public record Dialect(int version, boolean unsorted) {
    public static final Dialect FIRST = new Dialect(1, false);
    public static final Dialect LATEST = new Dialect(2, false);

    /** In version 1 a JVM actor reads a directory in the step that opens it. */
    public boolean listsAtOpen() {
        return version == 1;
    }

    public Dialect withoutSorting() {
        return new Dialect(version, true);
    }
}
