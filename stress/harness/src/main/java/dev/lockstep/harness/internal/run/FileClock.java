package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Gap;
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
import java.util.function.Consumer;

/**
 * Makes file times follow the order of steps. The kernel stamps files from a clock that ticks every few milliseconds,
 * so two steps would often tie, and by chance. Writing to a file beside the root shows when that clock has moved, and
 * since Linux 6.13 makes it move.
 */
final class FileClock implements AutoCloseable {
    private static final long COARSEST_MILLIS = 200;

    private final Path probe;
    private final FileChannel file;
    private final Consumer<Gap> gaps;
    private int lastTask = -1;
    private int lastChanger = -1;
    private long lastMillis = System.currentTimeMillis();
    private boolean tooCoarse;

    FileClock(Path probe, Consumer<Gap> gaps) {
        this.probe = probe;
        this.gaps = gaps;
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

    /** An older kernel makes this wait for its next tick, so one actor's own steps may tie there, as they do for real. */
    private void advance(int task, long earliestMillis) {
        FileTime before = tick();
        long giveUpAt = System.currentTimeMillis() + COARSEST_MILLIS;
        for (boolean late = false; !tooCoarse; late = System.currentTimeMillis() > giveUpAt) {
            FileTime now = tick();
            if (now.toMillis() >= earliestMillis && (task == lastTask || now.compareTo(before) > 0)) {
                break;
            }
            tooCoarse = late;
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(100));
        }
        if (tooCoarse) {
            gaps.accept(Gap.of(Gap.Kind.UNMODELLED, "this file system's times are too coarse to follow the steps"));
        }
        lastTask = task;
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
