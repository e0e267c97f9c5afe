package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Lives;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the schedule what one actor uses outside the root. */
public final class OutsideUses {
    /** Devices and the kernel's own files hold nothing for another actor, and the last is each JVM's own register. */
    private static final Pattern NO_DATA =
            Pattern.compile("/dev(?!/shm/)(/.*)?|/(proc|sys)(/.*)?|/tmp/hsperfdata_.*", Pattern.DOTALL);

    private final String actor;
    private final Outside all;
    private final Lives lives;
    private final ContactLog contacts;
    private @Nullable Inquiry inquiry;

    /** @param onlyWhetherItLives whether the call can learn no more than that, and which program it runs */
    record Inquiry(Lives.Life life, boolean onlyWhetherItLives) {}

    public OutsideUses(String actor, World world, ContactLog contacts) {
        this.contacts = contacts;
        this.actor = actor;
        all = world.outside();
        lives = world.lives();
    }

    void used(String raw, Access access) {
        if (mayHoldData(raw)) {
            all.used(actor, RawFiles.text(raw), access, false);
            contacts.usedOutside(raw, access);
        }
    }

    public static boolean mayHoldData(String raw) {
        return !raw.isEmpty() && !NO_DATA.matcher(raw).matches();
    }

    /** Whether the name is of a file that outlasts the actor, and is not its output. */
    boolean holdsData(String raw) {
        return raw.startsWith("/")
                && !raw.startsWith("/memfd:")
                && !all.isOutput(RawFiles.text(raw))
                && !NO_DATA.matcher(raw).matches();
    }

    void changed(@Nullable Status file) {
        all.changes().changed(actor, file == null ? null : file.identity());
    }

    void lookedAtTimes(Supplier<@Nullable Status> file) {
        Status status = all.changes().anyBy(actor) ? file.get() : null;
        if (status != null) {
            all.changes().lookAt(status.identity());
        }
    }

    Handling.Follow making(String raw) {
        return new Handling.Follow(result -> used(raw, Errno.failed(result) ? Access.LOOK : Access.MAKE));
    }

    /** A call that fails has only looked. */
    Handling.Follow changing(String... raw) {
        return new Handling.Follow(result ->
                Stream.of(raw).forEach(name -> used(name, Errno.failed(result) ? Access.LOOK : Access.CHANGE)));
    }

    Handling looking(String raw, Access access) {
        used(raw, access);
        return Handling.PASS;
    }

    void usedProcess(int id, boolean onlyWhetherItLives) {
        Lives.Life life = lives.of(Math.abs(id));
        if (life != null && life.actor.equals(actor)) {
            contacts.askedAfter(life.key);
        } else if (life != null) {
            inquiry = new Inquiry(life, onlyWhetherItLives);
        }
    }

    /** Returns, once, the other actor's process that the call which was just planned is about. */
    @Nullable
    Inquiry takeInquiry() {
        Inquiry taken = inquiry;
        inquiry = null;
        return taken;
    }

    void follow(@Nullable Status file) {
        if (file != null) {
            all.follow(file.identity());
        }
    }

    boolean followsAny() {
        return all.followsAny();
    }

    boolean follows(Status file) {
        return all.follows(file.identity());
    }
}
