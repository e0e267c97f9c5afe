package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A model of any jp as it exits: it tries the lock of conversation 1, closes the file, and unlinks it if it was idle. */
public record JpExit() implements Program<Boolean> {
    @Override
    public Boolean run(Context context) throws IOException {
        Path lockFile = JpFiles.lockFile(new JpFiles(context.root()).user(), 1);
        boolean idle;
        try (SteppedLock lock = context.flock(lockFile)) {
            idle = lock.tryLock(LockHandle.Mode.EXCLUSIVE);
        } catch (NoSuchFileException nothingToTidy) {
            return false;
        }
        return idle && Files.deleteIfExists(lockFile);
    }
}
