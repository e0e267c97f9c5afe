package dev.lockstep.sessions.locks;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** A stand-in for kernel32 over real Unix files, with Windows' rules for sharing, pending deletes and locks. */
final class ModelKernel32 implements Kernel32 {
    private record Handle(FileInformation file, boolean hasAccess, int share) {}

    private record Lock(long handle, FileId file, long offset, boolean exclusive) {}

    private final AtomicLong lastHandle = new AtomicLong();
    private final Map<Long, Handle> handles = new HashMap<>();
    private final Map<FileId, Path> pendingDeletes = new HashMap<>();
    private final List<Lock> locks = new ArrayList<>();
    private final Map<String, ReentrantLock> mutexesByName = new ConcurrentHashMap<>();
    private final Map<Long, ReentrantLock> mutexes = new ConcurrentHashMap<>();

    @Override
    public synchronized long openFile(Path path, int access, int share, int flags) throws Failure {
        FileInformation file;
        try {
            file = (flags & FILE_FLAG_OPEN_REPARSE_POINT) == 0 ? look(path) : look(path, NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            throw new Failure(ERROR_FILE_NOT_FOUND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        boolean isDirectory = file.attributes() == FILE_ATTRIBUTE_DIRECTORY;
        if (pendingDeletes.containsKey(file.id()) || (isDirectory && (flags & FILE_FLAG_BACKUP_SEMANTICS) == 0)) {
            throw new Failure(ERROR_ACCESS_DENIED);
        }
        int both = FILE_SHARE_READ | FILE_SHARE_WRITE;
        if (access != NO_ACCESS && users(file.id()).stream().anyMatch(other -> (other.share & share & both) != both)) {
            throw new Failure(ERROR_SHARING_VIOLATION);
        }
        long handle = lastHandle.incrementAndGet();
        handles.put(handle, new Handle(file, access != NO_ACCESS, share));
        return handle;
    }

    private static FileInformation look(Path path, LinkOption... options) throws IOException {
        Map<String, Object> file =
                Files.readAttributes(Path.of(path.toString()), "unix:ino,isDirectory,isSymbolicLink", options);
        int attributes = ((boolean) file.get("isDirectory") ? FILE_ATTRIBUTE_DIRECTORY : 0)
                | ((boolean) file.get("isSymbolicLink") ? FILE_ATTRIBUTE_REPARSE_POINT : 0);
        return new FileInformation(new FileId(1, (long) file.get("ino")), attributes);
    }

    private List<Handle> users(FileId file) {
        return handles.values().stream()
                .filter(handle -> handle.hasAccess && handle.file.id().equals(file))
                .toList();
    }

    @Override
    public synchronized FileInformation fileInformation(long handle) {
        return handles.get(handle).file;
    }

    @Override
    public synchronized void lockByte(long handle, long offset, int flags) throws Failure {
        Lock wanted = new Lock(handle, fileInformation(handle).id(), offset, (flags & LOCKFILE_EXCLUSIVE_LOCK) != 0);
        while (locks.stream().anyMatch(held -> conflict(held, wanted))) {
            if ((flags & LOCKFILE_FAIL_IMMEDIATELY) != 0) {
                throw new Failure(ERROR_LOCK_VIOLATION);
            }
            try {
                wait();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        locks.add(wanted);
    }

    private static boolean conflict(Lock held, Lock wanted) {
        return held.file.equals(wanted.file) && held.offset == wanted.offset && (held.exclusive || wanted.exclusive);
    }

    @Override
    public synchronized void unlockByte(long handle, long offset) {
        locks.removeIf(lock -> lock.handle == handle && lock.offset == offset);
        notifyAll();
    }

    @Override
    public long createMutex(String name) {
        long handle = lastHandle.incrementAndGet();
        mutexes.put(handle, mutexesByName.computeIfAbsent(name, unused -> new ReentrantLock()));
        return handle;
    }

    @Override
    public boolean acquireMutex(long handle, boolean wait) {
        if (!wait) {
            return mutexes.get(handle).tryLock();
        }
        mutexes.get(handle).lock();
        return true;
    }

    @Override
    public void releaseMutex(long handle) {
        mutexes.get(handle).unlock();
    }

    @Override
    public synchronized void closeHandle(long handle) {
        if (mutexes.remove(handle) != null) {
            return;
        }
        FileId file = handles.remove(handle).file.id();
        locks.removeIf(lock -> lock.handle == handle);
        notifyAll();
        if (users(file).isEmpty() && pendingDeletes.containsKey(file)) {
            try {
                Files.delete(pendingDeletes.remove(file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** {@code DeleteFileW}, as it is without POSIX semantics: an open file keeps its name until the last close. */
    synchronized void delete(Path path) throws IOException {
        FileId file = requireDeletable(path);
        if (users(file).isEmpty()) {
            Files.delete(path);
        } else {
            pendingDeletes.put(file, path);
        }
    }

    /** {@code MoveFileExW}, which replaces no open file, whatever its share mode. */
    synchronized void move(Path from, Path to, CopyOption... options) throws IOException {
        requireDeletable(from);
        if (Files.exists(to, NOFOLLOW_LINKS)
                && !users(look(to, NOFOLLOW_LINKS).id()).isEmpty()) {
            throw new AccessDeniedException(from.toString(), to.toString(), null);
        }
        Files.move(from, to, options);
    }

    /** Refuses java.nio's own opens of a file whose deletion is pending. */
    synchronized Path requireNotPending(Path path) throws IOException {
        if (pendingDeletes.containsValue(path)) {
            throw new AccessDeniedException(path.toString());
        }
        return path;
    }

    private FileId requireDeletable(Path path) throws IOException {
        FileId file = look(requireNotPending(path), NOFOLLOW_LINKS).id();
        if (users(file).stream().anyMatch(user -> (user.share & FILE_SHARE_DELETE) == 0)) {
            throw new FileSystemException(path.toString(), null, "it is being used by another process");
        }
        return file;
    }
}
