package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Copies what a set-up leaves in one root, once two runs of it have left the same and a copy has been seen to be like
 * them. Only the job that has the root may call.
 */
public final class SetUps {
    private static final int MOST_TRIES = 4;

    private @Nullable Replica replica;
    private @Nullable Outside earlier;
    private long startsAt;
    private int tries;
    private boolean isTrusted;

    public void fill(Path root, World world, Runnable setUp) throws IOException {
        Path directory = requireNonNull(root.getParent());
        VirtualClock clock = world.clock();
        // The set-up may read what an earlier schedule has left elsewhere.
        if (earlier != null && earlier.lasting().isPresent()) {
            replica = null;
            isTrusted = false;
        }
        earlier = world.outside();
        boolean isAtTheUsualTime = replica == null || clock.reading(0) == startsAt;
        if (replica != null && isTrusted && isAtTheUsualTime) {
            world.lives().nextTree();
            replica.makeIn(directory, clock);
            return;
        }
        long began = clock.reading(0);
        setUp.run();
        if (isAtTheUsualTime && world.outside().lasting().isEmpty() && tries++ < MOST_TRIES) {
            Replica last = replica;
            replica = Portrait.of(directory)
                    .map(portrait -> new Replica(portrait, clock))
                    .orElse(null);
            startsAt = began;
            isTrusted = last != null && replica != null && replica.isLike(last) && canCopy(replica, directory, clock);
        }
    }

    /** Tries it in a directory beside the other. */
    private static boolean canCopy(Replica replica, Path like, VirtualClock clock) {
        try (Scratch scratch = Scratch.create(requireNonNull(like.getParent()), "lockstep-", () -> {})) {
            Path root = Files.createDirectory(scratch.path().resolve("root"));
            Files.createDirectory(scratch.path().resolve("out"));
            try (World world = World.around(root, clock.origin(), Deadline.NONE)) {
                replica.makeIn(scratch.path(), world.clock());
                return Portrait.of(scratch.path())
                        .filter(copy -> replica.isLike(new Replica(copy, world.clock())))
                        .isPresent();
            }
        } catch (IOException suchAsAFileOfAnotherOwner) {
            return false;
        }
    }
}
