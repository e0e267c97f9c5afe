package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Invariant;
import dev.lockstep.harness.State;
import dev.lockstep.harness.internal.driver.Sight;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * An invariant and its name.
 *
 * @param sight says, once the invariant has run, what it has looked at
 */
public record Check(String name, Invariant invariant, Supplier<Sight> sight) {
    public Check(String name, Invariant invariant) {
        this(name, invariant, () -> Sight.EVERYTHING);
    }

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
