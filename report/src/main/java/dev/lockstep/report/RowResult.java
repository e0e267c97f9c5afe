package dev.lockstep.report;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One row of fault-matrix.json. {@code modelled} is a note if the test ran against a stand-in, and otherwise empty. */
public record RowResult(
        String id,
        String edit,
        String test,
        String verdict,
        String message,
        String advice,
        String failsWith,
        String modelled,
        String diff) {
    public boolean killed() {
        return verdict.equals("killed");
    }

    /** Why the row did not pass, and what to do. */
    public String explanation() {
        String expected = verdict.equals("wrong-reason") ? "Fails-with: " + failsWith : "";
        return Stream.of("Test: " + test, expected, message, advice)
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }
}
