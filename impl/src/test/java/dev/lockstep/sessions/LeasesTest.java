package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import dev.lockstep.sessions.locks.LockUnavailableException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeasesTest extends StoreTestBase {
    @BeforeEach
    void writeParent() throws IOException {
        files.old("parent");
    }

    private void assertRefusedWhilePruneHoldsTheParent(Map<String, ThrowingCallable> operations) throws IOException {
        var before = files.contents();
        List<String> notRefused = new ArrayList<>();
        try (LockFile prune = files.holdLease("parent", LockMode.EXCLUSIVE)) {
            operations.forEach((name, operation) -> {
                if (!(catchThrowable(operation) instanceof SessionRefusedException refusal
                        && refusal.getMessage()
                                .equals("zero session parent is locked by zero sessions prune; try again"))) {
                    notRefused.add(name);
                }
            });
        }
        notRefused.sort(null);
        assertThat(notRefused)
                .withFailMessage("not refused while prune holds the session: %s", notRefused)
                .isEmpty();
        assertThat(files.contents()).isEqualTo(before);
    }

    @Test
    void aForkAndAChildAreRefusedWhilePruneHoldsTheParent() throws IOException {
        assertRefusedWhilePruneHoldsTheParent(Map.of(
                "fork", () -> store.fork("parent", named("fork")),
                "child", () -> store.createChild("parent", named("child"), "")));
    }

    @Test
    void everyCreateWithAParentIsRefusedWhilePruneHoldsIt() throws IOException {
        assertRefusedWhilePruneHoldsTheParent(Map.of(
                "create", () -> store.createUnder("parent", named("plain")),
                "calling session",
                        () -> store.createUnder("parent", named("called").with("sessionKind", "child")),
                "spec implementation", () -> store.implementSpec("parent", "csv", named("spec"))));
    }

    @Test
    void readersAreRefusedWhilePruneHoldsTheSession() throws IOException {
        assertRefusedWhilePruneHoldsTheParent(Map.of(
                "rehydrated read", () -> store.readRehydrated("parent"),
                "continuation", () -> store.continueSession("parent")));
    }

    @Test
    void aRenameIsRefusedWhilePruneHoldsTheSession() throws IOException {
        assertRefusedWhilePruneHoldsTheParent(Map.of("rename", () -> store.rename("parent", "New")));
    }

    @Test
    void anAppendGoesOnWhilePruneHoldsTheLease() throws IOException {
        try (LockFile prune = files.holdLease("parent", LockMode.EXCLUSIVE)) {
            assertThat(store.append("parent", "message", Map.of()).sequence()).isEqualTo(3);
        }
    }

    @Test
    void aParentWhoseDirectoryIsGoneIsRefused() throws IOException {
        assertThat(catchThrowable(() -> store.createUnder("gone", named("kid"))))
                .as("refusal under a parent with no directory")
                .isInstanceOf(SessionRefusedException.class)
                .hasMessage("zero session gone was removed while it was being opened");
        assertThat(files.names()).containsExactly("parent");
    }

    @Test
    void theParentStaysHeldAfterAFork() throws IOException {
        store.fork("parent", named("kid"));

        assertThat(reasons(prune().kept())).as("why the forked parent is kept").containsEntry("parent", OPEN);
    }

    @Test
    void aReleasedSessionCanBePruned() throws IOException {
        store.continueSession("parent");
        store.continueSession("parent");
        assertThat(reasons(prune().kept())).containsEntry("parent", OPEN);

        store.release("parent");

        assertThat(ids(prune().removed())).containsExactly("parent");
    }

    @Test
    void aReleaseDuringAForkWaitsForTheFork() throws IOException {
        SessionStore[] forker = new SessionStore[1];
        List<PruneReport> meanwhile = new ArrayList<>();
        forker[0] = storeWith((path, kind) -> {
            if (path.startsWith(root.resolve("kid"))) {
                forker[0].release("parent");
                meanwhile.add(prune());
            }
        });

        try (SessionStore closing = forker[0]) {
            closing.fork("parent", named("kid"));

            assertThat(reasons(meanwhile.get(0).kept()))
                    .as("kept in the middle of the fork")
                    .containsEntry("parent", OPEN);
            assertThat(reasons(prune().kept())).containsEntry("parent", PARENT);
        }
    }

    @Test
    void withNoLockSupportReadersAndForksGoOnAndPruneKeeps() throws IOException {
        SessionStore lockless = storeWith((path, kind) -> {
            if (kind != LockKind.DIRECTORY) {
                throw new LockUnavailableException(path.toString(), "No locks available");
            }
        });

        assertThat(reasons(lockless.prune(StoreFiles.MONTH, PruneMode.REMOVE).kept())
                        .get("parent"))
                .startsWith("its lease could not be checked: ")
                .endsWith("No locks available");
        assertSoftly(softly -> {
            softly.assertThatCode(() -> lockless.continueSession("parent"))
                    .as("resume with no lock support")
                    .doesNotThrowAnyException();
            softly.assertThatCode(() -> lockless.fork("parent", named("kid"))).doesNotThrowAnyException();
        });
    }

    @Test
    void aLeaseThatIsNotAFileLetsReadersGoOnAndPruneKeep() throws IOException {
        Path lease = root.resolve("parent/lease.lock");
        Files.delete(lease);
        Files.createDirectory(lease);

        assertThat(store.continueSession("parent").history()).hasSize(2);
        assertThat(reasons(prune().kept()).get("parent")).startsWith("its lease could not be checked: ");
    }

    @Test
    void planningKeepsASessionWhoseLeaseItCannotCheck() throws IOException {
        // The error passes after the plan, so removal's own check cannot stand in for it.
        List<Path> failed = new ArrayList<>();
        SessionStore pruner = storeWith((path, kind) -> {
            if (kind == LockKind.LEASE && failed.isEmpty()) {
                failed.add(path);
                throw new IOException("Input/output error");
            }
        });

        assertThat(reasons(pruner.prune(StoreFiles.MONTH, PruneMode.REMOVE).kept()))
                .as("kept as uncheckable")
                .containsEntry("parent", "its lease could not be checked: Input/output error");
    }

    @Test
    void anyOtherErrorInTakingTheLeaseIsReported() {
        SessionStore exhausted = storeWith((path, kind) -> {
            throw new IOException("Too many open files");
        });

        assertThat(catchThrowable(() -> exhausted.continueSession("parent")))
                .as("error from a lease that could not be opened")
                .isNotNull()
                .hasMessage("Too many open files");
    }

    @Test
    void aDeniedLeaseMeansGoneOnlyWithoutMetadata() throws IOException {
        var parent = new SessionDirectory(root.resolve("parent"));
        var denied = new Leases(new FaultyLocks((path, kind) -> {
            throw new AccessDeniedException(path.toString());
        }));
        var broken = new Leases(new FaultyLocks((path, kind) -> {
            throw new IOException("Input/output error");
        }));

        assertThat(catchThrowable(() -> denied.take(parent)))
                .as("a denied lease of a listed session")
                .isInstanceOf(AccessDeniedException.class);
        Files.delete(parent.metadata());
        assertThat(denied.take(parent).outcome()).isEqualTo(Leases.Outcome.GONE);
        assertThat(catchThrowable(() -> broken.take(parent)))
                .as("another error without metadata")
                .isInstanceOf(IOException.class);
    }

    @Test
    void aSessionWithoutMetadataIsReadAsAbsent() throws IOException {
        Files.delete(root.resolve("parent/metadata.json"));

        assertThat(store.readRehydrated("parent"))
                .as("events of an unlisted session")
                .isEmpty();
    }

    @Test
    void theImplementationThatIsFoundIsHeldLikeANewOne() throws IOException {
        try (SessionStore earlier = files.open()) {
            earlier.createUnder(
                    "parent", named("namesake").with("specId", "csv").with("specSourceSessionId", "parent"));
            assertThat(earlier.implementSpec("parent", "csv", named("spec")).id())
                    .as("the spec's implementation")
                    .isEqualTo("spec");
        }

        store.implementSpec("parent", "csv", named("second"));

        assertThat(catchThrowable(
                        () -> files.holdLease("spec", LockMode.EXCLUSIVE).close()))
                .as("taking the lease of an implementation in use")
                .isInstanceOf(IllegalStateException.class);
        assertThat(catchThrowable(() -> store.implementSpec("parent", " ", named("blank"))))
                .as("a spec with no id")
                .isInstanceOf(IllegalArgumentException.class);
    }
}
