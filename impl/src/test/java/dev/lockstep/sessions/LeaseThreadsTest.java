package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads of one process share its leases. */
class LeaseThreadsTest extends StoreTestBase {
    /** A thread is also blocked for a moment when it loads a class, so only this monitor counts. */
    private static String endsOrWaitsForTheLeases(Thread thread) {
        while (thread.isAlive()) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
            if (info != null && String.valueOf(info.getLockName()).startsWith(Leases.class.getName() + "@")) {
                return "waits";
            }
            Thread.yield();
        }
        return "ends";
    }

    @ParameterizedTest
    @ValueSource(strings = {"take", "close", "giveBack", "release", "releaseAll"})
    void nothingTouchesTheLeasesWhileAThreadIsTakingOne(String operation) throws Exception {
        var first = new SessionDirectory(files.old("first"));
        var second = new SessionDirectory(files.old("second"));
        Thread[] other = new Thread[1];
        List<String> meanwhile = new ArrayList<>();
        var leases = new Leases(new FaultyLocks((path, kind) -> {
            if (path.equals(second.lease())) {
                other[0].start();
                meanwhile.add(endsOrWaitsForTheLeases(other[0]));
            }
        }));
        // With a lease to release, releaseAll would wait in release.
        Leases.Hold hold = operation.equals("releaseAll") ? null : leases.take(first);
        var task = new FutureTask<Void>(() -> {
            switch (operation) {
                case "take" -> leases.take(first).close();
                case "close" -> hold.close();
                case "giveBack" -> hold.giveBack();
                case "release" -> leases.release("first");
                default -> leases.releaseAll();
            }
            return null;
        });
        other[0] = new Thread(task);

        leases.take(second).close();
        task.get();
        if (hold != null && !operation.equals("close")) {
            hold.close();
        }
        leases.releaseAll();

        assertThat(meanwhile).as("the other thread, during a take").containsExactly("waits");
    }

    @Test
    void aLeaseThatTwoThreadsGiveBackIsWithdrawnOnce() throws IOException {
        var gone = new SessionDirectory(Files.createDirectory(root.resolve("gone")));
        var leases = new Leases(FileLocks.system());
        Leases.Hold one = leases.take(gone);
        Leases.Hold other = leases.take(gone);

        one.giveBack();
        Files.createFile(gone.lease());
        other.giveBack();

        assertThat(gone.lease())
                .as("the lease file of a new session with that id")
                .exists();
    }

    @ParameterizedTest
    @ValueSource(strings = {"createUnder", "child", "implementSpec", "append", "rename"})
    void aReleaseWaitsForAnOperationThatIsUnderWay(String operation) throws IOException {
        Path parent = files.old("parent");
        SessionStore[] user = new SessionStore[1];
        List<Throwable> refusals = new ArrayList<>();
        user[0] = storeWith((path, kind) -> {
            if (!path.equals(parent.resolve("lease.lock")) && refusals.isEmpty()) {
                user[0].release("parent");
                refusals.add(catchThrowable(
                        () -> files.holdLease("parent", LockMode.EXCLUSIVE).close()));
            }
        });

        try (SessionStore closing = user[0]) {
            switch (operation) {
                case "createUnder" -> closing.createUnder("parent", named("kid"));
                case "child" -> closing.createChild("parent", named("kid"), "");
                case "implementSpec" -> closing.implementSpec("parent", "csv", named("kid"));
                case "append" -> closing.append("parent", "message", Map.of());
                default -> closing.rename("parent", "New");
            }
        }

        assertThat(refusals)
                .as("taking the lease of a session in use")
                .singleElement()
                .isInstanceOf(IllegalStateException.class);
    }
}
