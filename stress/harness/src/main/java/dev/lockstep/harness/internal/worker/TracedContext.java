package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.harness.internal.ptrace.Mail;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The context of a program in a traced worker. Its paths are plain ones, since the tracer sees every call. */
record TracedContext(Path root) implements Context {
    private static final long POLL_MILLIS = 10;

    @Override
    public SteppedLock flock(Path path) throws IOException {
        return openLock(path, Flock::open);
    }

    @Override
    public SteppedLock openLock(Path path, LockHandle.Opener opener) throws IOException {
        return new Lock(opener.open(path.toAbsolutePath()));
    }

    @Override
    public void pause(String label) {
        Post.send(Mail.PAUSE, label);
    }

    @Override
    public void note(String text) {
        Post.send(Mail.NOTE, text);
    }

    private record Lock(LockHandle real) implements SteppedLock {
        @Override
        public boolean tryLock(Mode mode) throws IOException {
            return real.tryLock(mode);
        }

        /** The tracer makes a try of {@code flock} wait. A handle that locks in another way is polled. */
        @Override
        public void lock(Mode mode) throws IOException {
            Post.send(Mail.WOULD_WAIT, "true");
            try {
                while (!real.tryLock(mode)) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
                }
            } finally {
                Post.send(Mail.WOULD_WAIT, "false");
            }
        }

        @Override
        public boolean isCurrent() throws IOException {
            return real.isCurrent();
        }

        @Override
        public void close() {
            try {
                real.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
