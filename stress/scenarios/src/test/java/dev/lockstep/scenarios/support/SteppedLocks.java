package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.file.Path;

/** The store's own locks, with each call made a step. A small capacity makes prune work in several batches. */
public record SteppedLocks(Context context, int capacity) implements FileLocks {
    public SteppedLocks(Context context) {
        this(context, FileLocks.system().capacity());
    }

    @Override
    public LockFile open(Path path, LockKind kind) throws IOException {
        return new Stepped(
                context.openLock(path, real -> new Real(FileLocks.system().open(real, kind))));
    }

    private record Real(LockFile file) implements LockHandle {
        @Override
        public boolean tryLock(Mode mode) throws IOException {
            return file.tryLock(LockMode.valueOf(mode.name()));
        }

        @Override
        public boolean isCurrent() throws IOException {
            return file.isCurrent();
        }

        @Override
        public void close() {
            file.close();
        }
    }

    private record Stepped(SteppedLock steps) implements LockFile {
        @Override
        public boolean tryLock(LockMode mode) throws IOException {
            return steps.tryLock(LockHandle.Mode.valueOf(mode.name()));
        }

        @Override
        public void lock() throws IOException {
            steps.lock(LockHandle.Mode.EXCLUSIVE);
        }

        @Override
        public boolean isCurrent() throws IOException {
            return steps.isCurrent();
        }

        @Override
        public void close() {
            steps.close();
        }
    }
}
