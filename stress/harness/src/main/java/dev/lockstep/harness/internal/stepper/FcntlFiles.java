package dev.lockstep.harness.internal.stepper;

import dev.lockstep.harness.internal.agent.Agent;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files on which a program has tried for an {@code fcntl} lock. To close any channel of one releases its locks. */
final class FcntlFiles {
    private final Set<Object> keys = new HashSet<>();
    private boolean any;
    private boolean someUnknown;

    void add(@Nullable Closeable channel) {
        any = true;
        keyOf(channel).ifPresentOrElse(keys::add, () -> someUnknown = true);
    }

    boolean any() {
        return any;
    }

    boolean mayInclude(Closeable channel) {
        return any && (someUnknown || keyOf(channel).map(keys::contains).orElse(true));
    }

    /** Asks the JDK for the device and inode, since the file may have lost the name that it was opened by. */
    private static Optional<Object> keyOf(@Nullable Closeable channel) {
        try {
            return channel == null
                    ? Optional.empty()
                    : Optional.of(Agent.opened(Class.forName("sun.nio.ch.FileKey")
                                    .getDeclaredMethod("create", FileDescriptor.class))
                            .invoke(
                                    null,
                                    Agent.opened(channel.getClass().getDeclaredField("fd"))
                                            .get(channel)));
        } catch (ReflectiveOperationException | RuntimeException unknown) {
            return Optional.empty();
        }
    }
}
