package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Invariant;
import dev.lockstep.harness.State;
import java.util.List;
import java.util.Objects;

/** An invariant and its name. */
public record Check(String name, Invariant invariant) {
    public static void all(List<Check> checks, State state) {
        for (Check check : checks) {
            try {
                check.invariant.check(state);
            } catch (AssertionError e) {
                throw check.violated(
                        Objects.toString(e.getMessage(), e.toString()).strip(), e);
            } catch (Exception e) {
                throw check.violated(e.toString(), e);
            }
        }
    }

    private Trouble violated(String detail, Throwable cause) {
        String shown = detail.contains("\n") ? "\n" + detail : " (" + detail + ")";
        return new Trouble(Finding.Kind.VIOLATION, name, "Violated: " + name + (detail.isEmpty() ? "" : shown), cause);
    }
}
