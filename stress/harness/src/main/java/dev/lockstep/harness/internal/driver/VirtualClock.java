package dev.lockstep.harness.internal.driver;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * The time of one schedule, in nanoseconds. It passes only when the schedule says so. The kernel goes on stamping files
 * with the real time, so this also keeps which virtual time each span of real time stands for.
 *
 * <p>Deadlines and stalls count from the schedule's start, and leave out the ticks that keep readings and stamps apart.
 * So they do not depend on the order of steps that take no time.
 */
public final class VirtualClock implements AutoCloseable {
    private static final long MICROSECOND = 1000;
    private static final long MILLISECOND = 1000 * MICROSECOND;
    private static final int NOBODY = -2;

    private final FileClock files;
    private final Origin origin;
    private final long start;
    private final NavigableMap<Long, Long> virtualByReal = new TreeMap<>();
    private final NavigableMap<Long, Long> timeByReading = new TreeMap<>();
    private final Set<Long> given = new HashSet<>();
    private long now;
    private long ticks;
    private long stamping;
    private int lastChanger = NOBODY;
    private boolean inUse;
    private boolean hurried;
    private int pace = 1;

    /** When a schedule begins. */
    public sealed interface Origin {
        /** Java code sees the real time, so native actors beside it begin at that. */
        Origin PRESENT = new Present();

        record Present() implements Origin {}

        /** Every schedule of a search begins alike. */
        record Fixed(Instant searchBegan) implements Origin {}
    }

    VirtualClock(FileClock files, Origin origin) {
        this.files = files;
        this.origin = origin;
        if (origin instanceof Origin.Fixed fixed) {
            // A whole second, so that no ticks carry a short schedule over into the next.
            start = TimeUnit.SECONDS.toNanos(fixed.searchBegan().getEpochSecond() + 1);
            virtualByReal.put(Instant.EPOCH.until(fixed.searchBegan(), ChronoUnit.NANOS), start - 1);
        } else {
            start = Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS);
        }
    }

    /** Says that a native program is about to run, which is all that sees this clock. */
    public void use() {
        if (!inUse && origin instanceof Origin.Present) {
            ticks = (Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS) - start) / MICROSECOND * MICROSECOND;
        }
        inUse = true;
        tickAt(now);
    }

    /** Makes every reading and every span between two differ from other runs', which shows what holds a time. */
    public void runOff() {
        ticks += TimeUnit.SECONDS.toNanos(61);
        pace = 3;
    }

    /** Makes each change of a file take some milliseconds, so that a loop which changes files until a deadline ends. */
    public void hurry() {
        hurried = true;
        pace = 10;
    }

    public Origin origin() {
        return origin;
    }

    public long now() {
        return now;
    }

    public void advanceTo(long time) {
        now = Math.max(now, time);
    }

    /** The time since 1970 for a program that has got to this time of the schedule. */
    public long reading(long time) {
        return start + time + ticks;
    }

    /** The time since the machine's start for the same. */
    public long uptime(long time) {
        return TimeUnit.DAYS.toNanos(1) + time + ticks;
    }

    /** Makes the next reading a later one. */
    public void tick() {
        ticks += pace * MICROSECOND;
    }

    /** What is stamped from now on is a millisecond later than all before. */
    public void tickAt(long time) {
        ticks += pace * MILLISECOND;
        beginSpan(time);
    }

    /** What is stamped from now on is stamped at this time. */
    public void stampAt(long time) {
        if (time != stamping) {
            beginSpan(time);
        }
    }

    private void beginSpan(long time) {
        tick();
        stamping = time;
        stampAs(reading(time), time);
    }

    /** What is stamped from now on shows this reading. Returns a real time that stands for it. */
    public long stampAs(long reading, long time) {
        long real = files.freshStamp();
        virtualByReal.put(real, reading);
        timeByReading.put(reading, time);
        return real;
    }

    /** How far a clock has got, and the times of the schedule that its stamps stand for, by their readings. */
    public record Past(long now, long ticks, long stamping, SortedMap<Long, Long> stamps, Set<Long> given) {}

    public Past past() {
        return new Past(now, ticks, stamping, new TreeMap<>(timeByReading), Set.copyOf(given));
    }

    /** Goes on from where a clock with the same origin had got to. */
    public void continueFrom(Past past) {
        inUse = true;
        now = past.now();
        ticks = past.ticks();
        stamping = past.stamping();
        given.addAll(past.given());
        long last = past.stamps().lastKey();
        stampAs(last, requireNonNull(past.stamps().get(last)));
    }

    /** Two tasks' changes fall in different milliseconds, which is the unit of many programs. */
    public void beforeChange(int task) {
        if (origin instanceof Origin.Present) {
            files.beforeChange(task);
        }
        ticks += task == lastChanger && !hurried ? 0 : pace * MILLISECOND;
        lastChanger = task;
        if (inUse) {
            beginSpan(now);
        }
    }

    public void afterChange() {
        files.afterChange();
    }

    /** Whatever sets a file's time next, such as a check, comes after every step so far. */
    public void letTimePass() {
        beforeChange(NOBODY);
    }

    public void beforeRead(int task) {
        if (inUse) {
            beginSpan(now);
        } else {
            files.beforeRead(task);
        }
    }

    /** Records a time that a program has set on a file, and that is no stamp. */
    public void given(long fileTime) {
        given.add(fileTime);
    }

    /** Whether a file that last changed at this real time may have times to translate. */
    public boolean covers(long changed) {
        return virtualByReal.floorKey(changed) != null;
    }

    public long virtualOf(long fileTime) {
        Map.Entry<Long, Long> span = given.contains(fileTime) ? null : virtualByReal.floorEntry(fileTime);
        boolean isStamp = span != null && fileTime <= TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() + 1);
        return span != null && isStamp ? span.getValue() : fileTime;
    }

    /** The time of the schedule at which a stamp was made, which leaves out the ticks. Any other file time is itself. */
    public long withoutTicks(long fileTime) {
        long virtual = virtualOf(fileTime);
        return virtual == fileTime ? fileTime : timeByReading.getOrDefault(virtual, virtual);
    }

    /** Whether each read sets the access time here, and not only the first after a change. */
    public boolean everyReadCounts() {
        return files.everyReadCounts();
    }

    public List<Gap> gaps() {
        return files.isTooCoarse()
                ? List.of(Gap.of(Gap.Kind.UNMODELLED, "this file system's times are too coarse to follow the steps"))
                : List.of();
    }

    @Override
    public void close() {
        files.close();
    }
}
