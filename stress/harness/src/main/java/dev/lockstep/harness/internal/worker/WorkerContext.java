package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.nio.SteppedFileSystem;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/** The context of a program in a worker. */
final class WorkerContext implements Context {
    private final Stepper stepper;
    private final SteppedFileSystem fileSystem;
    private final Path root;

    WorkerContext(Stepper stepper, Path realRoot) {
        this.stepper = stepper;
        fileSystem = new SteppedFileSystem(stepper);
        root = fileSystem.wrap(realRoot);
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public SteppedLock flock(Path path) throws IOException {
        return openLock(path, Flock::open);
    }

    @Override
    public SteppedLock openLock(Path path, LockHandle.Opener opener) throws IOException {
        Path real = SteppedFileSystem.unwrap(path).toAbsolutePath();
        Stepper.Opened<LockHandle> opened =
                stepper.open(Operation.on(Op.OPEN, real.toString()), () -> opener.open(real));
        return new Lock(opened.file(), real.toString(), opened.handle());
    }

    @Override
    public void pause(String label) {
        try {
            stepper.step(Operation.on(Op.PAUSE, label), () -> true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void note(String text) {
        stepper.note(text);
    }

    private final class Lock implements SteppedLock {
        private final LockHandle real;
        private final String path;
        private final long handle;

        Lock(LockHandle real, String path, long handle) {
            this.real = real;
            this.path = path;
            this.handle = handle;
        }

        @Override
        public boolean tryLock(Mode mode) throws IOException {
            return attempt(mode);
        }

        @Override
        public void lock(Mode mode) throws IOException {
            attempt(mode, Flag.BLOCKING);
        }

        private boolean attempt(Mode mode, Flag... flags) throws IOException {
            Op op = mode == Mode.SHARED ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE;
            return stepper.lock(
                            Operation.onHandle(op, path, handle, flags),
                            () -> stepper.isUnguarded() || real.tryLock(mode) ? Optional.of(mode) : Optional.empty())
                    .isPresent();
        }

        @Override
        public boolean isCurrent() throws IOException {
            return stepper.step(Operation.on(Op.ACCESS, path), real::isCurrent);
        }

        @Override
        public void close() {
            try {
                stepper.close(Operation.onHandle(Op.CLOSE, path, handle), true);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
