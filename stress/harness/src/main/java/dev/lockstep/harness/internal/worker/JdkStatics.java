package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import java.util.Optional;

/** Reads what the JDK keeps for a whole process, and a warm worker has to renew for each program. */
final class JdkStatics {
    private JdkStatics() {}

    /** Is empty if this JDK has no such field, or the agent is missing. */
    static Optional<Object> read(String type, String field) {
        try {
            return Optional.ofNullable(
                    Agent.opened(Class.forName(type).getDeclaredField(field)).get(null));
        } catch (ReflectiveOperationException | RuntimeException keptElsewhere) {
            return Optional.empty();
        }
    }
}
