package dev.lockstep.matrix.internal.trial;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A process and all that it starts. With setsid they form a group, which also holds those whose parent has gone. */
public final class ProcessTree implements AutoCloseable {
    private static final Optional<String> SETSID = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(path -> new File(path).canExecute())
            .findFirst();

    private final Process process;
    private final Consumer<ProcessTree> onClose;
    private boolean closed;

    ProcessTree(ProcessBuilder builder, Consumer<ProcessTree> onClose) throws IOException {
        this.process = builder.command(Stream.concat(SETSID.stream(), builder.command().stream())
                        .toList())
                .start();
        this.onClose = onClose;
    }

    public Process process() {
        return process;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        List<ProcessHandle> descendants =
                process.isAlive() ? process.descendants().toList() : List.of();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        if (SETSID.isPresent()) {
            killGroup();
        }
        process.onExit().join();
        onClose.accept(this);
    }

    private void killGroup() {
        try {
            new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + process.pid())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
