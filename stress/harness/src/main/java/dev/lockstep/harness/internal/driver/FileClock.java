package dev.lockstep.harness.internal.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes file times follow the order of steps. The kernel stamps files from a clock that ticks every few milliseconds,
 * so two steps would often tie, and by chance. Writing to a file beside the root shows when that clock has moved, and
 * since Linux 6.13 makes it move.
 */
final class FileClock implements AutoCloseable {
    private static final long COARSEST_MILLIS = 200;
    private static final int NOBODY = -1;

    private final Path probe;
    private final FileChannel file;

    private int lastTask = NOBODY;
    private int lastChanger = NOBODY;
    private long lastMillis = System.currentTimeMillis();
    private boolean tooCoarse;

    FileClock(Path probe) {
        this.probe = probe;
        try {
            file = FileChannel.open(
                    probe, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether each read sets the access time here, and not only the first after a change. */
    boolean everyReadCounts() {
        try {
            tick();
            FileTime later = FileTime.fromMillis(lastMillis + TimeUnit.HOURS.toMillis(1));
            Files.getFileAttributeView(probe, BasicFileAttributeView.class).setTimes(null, later, null);
            file.read(ByteBuffer.allocate(1), 0);
            return !later.equals(
                    Files.readAttributes(probe, BasicFileAttributes.class).lastAccessTime());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Two actors' changes fall in different milliseconds, which is the unit of many programs. */
    void beforeChange(int task) {
        advance(task, task == lastChanger ? 0 : lastMillis + 1);
        lastChanger = task;
    }

    void beforeRead(int task) {
        advance(task, 0);
    }

    /** Returns a time that is after every stamp so far, and before none to come. */
    long freshStamp() {
        lastTask = NOBODY;
        return advance(0, 0).to(TimeUnit.NANOSECONDS);
    }

    /** An older kernel makes this wait for its next tick, so one actor's own steps may tie there, as they do for real. */
    private FileTime advance(int task, long earliestMillis) {
        FileTime before = tick();
        long giveUpAt = System.currentTimeMillis() + COARSEST_MILLIS;
        for (boolean late = false; ; late = System.currentTimeMillis() > giveUpAt) {
            FileTime now = tick();
            if (tooCoarse || (now.toMillis() >= earliestMillis && (task == lastTask || now.compareTo(before) > 0))) {
                lastTask = task;
                return now;
            }
            tooCoarse = late;
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(100));
        }
    }

    boolean isTooCoarse() {
        return tooCoarse;
    }

    void afterChange() {
        lastMillis = System.currentTimeMillis();
    }

    private FileTime tick() {
        try {
            file.write(ByteBuffer.allocate(1), 0);
            return Files.getLastModifiedTime(probe);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
