package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertLosesAnUpdate;
import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static dev.lockstep.harness.fixtures.Adders.racing;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.lockstep.harness.fixtures.Adders;
import dev.lockstep.harness.fixtures.Adders.Adder;
import dev.lockstep.harness.fixtures.Naps;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A plain lambda's clocks and sleeps are virtual, and it can be stalled. */
@Tag("stress")
@ExtendWith(NeedsPtrace.class)
class JvmTimeTest {
    private interface Millis extends Serializable {
        long now();
    }

    private interface Nap extends Serializable {
        void take(long millis) throws InterruptedException;
    }

    static Stream<Arguments> clocks() {
        return Stream.of(
                argumentSet("nanoTime", (Millis) () -> System.nanoTime() / 1_000_000),
                argumentSet("a method reference", (Millis) System::currentTimeMillis),
                argumentSet("Instant", (Millis) () -> Instant.now().toEpochMilli()),
                argumentSet("Clock", (Millis) () -> Clock.systemUTC().millis()),
                argumentSet("Date", (Millis) () -> new Date().getTime()));
    }

    static Stream<Arguments> naps() {
        return Stream.of(
                argumentSet("sleep", (Nap) Naps::sleep),
                argumentSet("TimeUnit", (Nap) TimeUnit.MILLISECONDS::sleep),
                argumentSet("a semaphore", (Nap) millis -> new Semaphore(0).tryAcquire(millis, TimeUnit.MILLISECONDS)),
                argumentSet("a monitor", (Nap) millis -> {
                    Object monitor = new Object();
                    synchronized (monitor) {
                        monitor.wait(millis);
                    }
                }));
    }

    private static boolean tryLock(Path root) throws IOException {
        try {
            Files.createDirectory(root.resolve("lock"));
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }

    private static boolean addAndUnlock(Path root) throws IOException {
        Adders.add(root);
        Files.deleteIfExists(root.resolve("lock"));
        return true;
    }

    @ParameterizedTest
    @MethodSource("clocks")
    void aSlowActorThatGoesOnWithoutTheLockIsFound(Millis clock) {
        Finding finding = assertLosesAnUpdate(racing(root -> {
            long start = clock.now();
            if (tryLock(root)) {
                return addAndUnlock(root);
            }
            return clock.now() - start > 10_000 && Adders.add(root);
        }));

        assertThat(finding.message()).contains("It needs a stall");
    }

    @ParameterizedTest
    @MethodSource("naps")
    void aWaitThatIsTakenToOutlastTheHolderIsFound(Nap nap) {
        Finding finding = assertLosesAnUpdate(racing(afterWaiting(nap, 20_000)));

        assertThat(finding.message()).as("the finding of a wait").contains("held up for 20 s");
    }

    private static Adder afterWaiting(Nap nap, long millis) {
        return root -> {
            if (!tryLock(root)) {
                nap.take(millis);
            }
            return addAndUnlock(root);
        };
    }

    @Test
    void aWaitBeyondTheStallPassesAtOnce() {
        ExplorationResult result = assertPasses(racing(afterWaiting(Thread::sleep, TimeUnit.HOURS.toMillis(1))));

        assertThat(result.bound()).contains("stalls up to 30 s");
    }

    @Test
    void withoutTracingThePassSaysThatTimeWasReal() {
        ExplorationResult result =
                assertPasses(racing(root -> System.nanoTime() != 0 && tryLock(root) && Adders.add(root))
                        .untraced());

        assertThat(result.bound()).as("the bound of an untraced clock").contains("in real time, with no stalls");
    }

    private static Adder breakingLocksOlderThan(Duration age) {
        return root -> {
            if (tryLock(root)) {
                return addAndUnlock(root);
            }
            long made = root.resolve("lock").toFile().lastModified();
            return made != 0 && System.currentTimeMillis() - made > age.toMillis() && addAndUnlock(root);
        };
    }

    @Test
    void aLockThatLooksStaleIsBrokenOnlyWithinTheStall() {
        assertLosesAnUpdate(racing(breakingLocksOlderThan(Duration.ofSeconds(10))));
        assertPasses(racing(breakingLocksOlderThan(Duration.ofHours(1))));
    }

    @Test
    void aLockThatLooksStaleBesideAFreshFileIsFoundThoughNoClockIsRead() {
        assertLosesAnUpdate(racing(root -> {
            if (tryLock(root)) {
                return addAndUnlock(root);
            }
            long now = Files.getLastModifiedTime(Files.createFile(root.resolve("probe")))
                    .toMillis();
            try {
                return now - Files.getLastModifiedTime(root.resolve("lock")).toMillis() > 10_000 && addAndUnlock(root);
            } catch (NoSuchFileException released) {
                return false;
            }
        }));
    }

    @Test
    void aLockThatIsPolledWithJitterPasses() {
        assertPasses(racing(root -> {
            var random = new Random();
            while (!tryLock(root)) {
                Naps.sleep(2000
                        + random.nextInt(1000)
                        + ThreadLocalRandom.current().nextInt(1000)
                        + (int) (1000 * Math.random()));
            }
            return addAndUnlock(root);
        }));
    }

    @Test
    void aWatchdogThreadThatReleasesTheLockIsFound() {
        assertLosesAnUpdate(racing(root -> {
            if (!tryLock(root)) {
                return false;
            }
            ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
            watchdog.schedule(() -> Files.deleteIfExists(root.resolve("lock")), 5, TimeUnit.SECONDS);
            Adders.add(root);
            watchdog.shutdownNow();
            return true;
        }));
    }

    @Test
    void aFutureThatTimesOutWhileItsWorkGoesOnIsFound() {
        assertLosesAnUpdate(racing(root -> {
            if (!tryLock(root)) {
                return false;
            }
            var work = CompletableFuture.supplyAsync(() -> Adders.add(root));
            work.copy().completeOnTimeout(false, 5, TimeUnit.SECONDS).join();
            Files.delete(root.resolve("lock"));
            return work.join();
        }));
    }

    /** Reads "n" before the lock, and under it again only if the first read is recent. */
    @Test
    void aRereadThatAStallLeavesOutMattersOnceTheFileHasChanged() {
        assertLosesAnUpdate(racing(root -> {
            long start = System.nanoTime();
            String seen = Files.readString(root.resolve("n"));
            try (FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE)) {
                lock.lock();
                if (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(5)) {
                    seen = Files.readString(root.resolve("n"));
                }
                Files.writeString(root.resolve("n"), "" + (Integer.parseInt(seen) + 1), WRITE);
                return true;
            }
        }));
    }

    @Test
    void aRereadOfAFileThatNobodyChangesCostsNoStalls() {
        Function<Boolean, Long> schedules = always -> assertPasses(racing(root -> {
                    long start = System.nanoTime();
                    Files.exists(root.resolve("settings"));
                    if (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(5) || always) {
                        Files.exists(root.resolve("settings"));
                    }
                    return tryLock(root) && addAndUnlock(root);
                }))
                .schedules();

        assertThat(schedules.apply(false)).as("the schedules with a cache").isEqualTo(schedules.apply(true));
    }
}
