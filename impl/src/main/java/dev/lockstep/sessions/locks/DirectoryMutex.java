package dev.lockstep.sessions.locks;

import dev.lockstep.sessions.locks.Kernel32.Failure;
import dev.lockstep.sessions.locks.Kernel32.FileId;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Windows cannot lock a directory, so this is a mutex named after the directory's id: every spelling of the path, and
 * every link to it, gives the same one. It is always exclusive, and other machines do not see it.
 */
final class DirectoryMutex implements LockFile {
    private final WindowsPath directory;
    private final FileId id;
    // A mutex belongs to a thread, which may take it again. A thread for each lock makes two of them exclude each
    // other.
    private final ExecutorService owner = Executors.newSingleThreadExecutor(DirectoryMutex::daemon);
    private long handle;
    private boolean held;

    private DirectoryMutex(WindowsPath directory, FileId id) {
        this.directory = directory;
        this.id = id;
    }

    static LockFile open(WindowsPath directory) throws IOException {
        return new DirectoryMutex(directory, directory.identify(WindowsPath.FOLLOW_LINKS));
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "directory lock");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public boolean tryLock(LockMode mode) throws IOException {
        return take(false);
    }

    @Override
    public void lock() throws IOException {
        take(true);
    }

    private boolean take(boolean wait) throws IOException {
        if (owner.isShutdown()) {
            throw new IllegalStateException(directory.path() + " is closed");
        }
        try {
            held = held
                    || CompletableFuture.supplyAsync(() -> acquire(wait), owner).join();
            return held;
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof Failure failure)) {
                throw e;
            }
            throw failure.code == Kernel32.ERROR_ACCESS_DENIED
                    ? directory.unavailable("its mutex belongs to another user")
                    : directory.error(failure);
        }
    }

    private boolean acquire(boolean wait) {
        try {
            if (handle == 0) {
                // Global, so that a scheduled task and a console take turns too.
                handle = directory.kernel().createMutex("Global\\lockstep-" + id.volume() + "-" + id.index());
            }
            return directory.kernel().acquireMutex(handle, wait);
        } catch (Failure e) {
            throw new CompletionException(e);
        }
    }

    @Override
    public boolean isCurrent() throws IOException {
        return directory.names(id, WindowsPath.FOLLOW_LINKS);
    }

    @Override
    public void close() {
        if (held) {
            CompletableFuture.runAsync(() -> directory.kernel().releaseMutex(handle), owner)
                    .join();
            held = false;
        }
        if (handle != 0) {
            directory.kernel().closeHandle(handle);
            handle = 0;
        }
        owner.shutdown();
    }
}
