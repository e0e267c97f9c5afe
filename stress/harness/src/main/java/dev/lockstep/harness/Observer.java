package dev.lockstep.harness;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads what matters in a root, for {@link Exploration#observe(Observer)}. */
@FunctionalInterface
public interface Observer {
    /** Returns a value whose text is the same for the same outcome, such as a sorted map. */
    @Nullable
    Object observe(Path root) throws Exception;
}
