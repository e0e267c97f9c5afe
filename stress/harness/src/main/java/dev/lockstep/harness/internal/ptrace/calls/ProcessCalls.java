package dev.lockstep.harness.internal.ptrace.calls;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Lives;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The calls that reach other processes without a file: signals, sockets and System V objects. */
final class ProcessCalls {
    private static final int SOL_SOCKET = 1;
    private static final Set<Integer> TIME_OUT_OPTIONS = Set.of(20, 21, 66, 67);
    private static final int AF_UNIX = 1;
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int NAME_SERVICE_PORT = 53;

    /** Most programs ask the machine's own services for users and hosts, or log to them, which is no way to meet. */
    private static final Pattern MACHINE_SERVICES =
            Pattern.compile("/dev/log|(/var)?/(run|lib)/(nscd|systemd|dbus|sss|nslcd|samba)/.*");

    private final NamedCalls named;
    private final OutsideUses outside;
    private final Consumer<String> unmodelled;
    private final Set<String> bound = new HashSet<>();
    private boolean talksToAServer;

    ProcessCalls(NamedCalls named, OutsideUses outside, Consumer<String> unmodelled) {
        this.named = named;
        this.outside = outside;
        this.unmodelled = unmodelled;
    }

    Handling aboutProcess(Call call) {
        boolean onlyAsks = switch (call.syscall()) {
            case KILL, TKILL -> call.intAt(1) == 0 && call.intAt(0) > 0;
            case GETPGID, GETSID -> true;
            default -> false;
        };
        outside.usedProcess(call.intAt(0), onlyAsks);
        return Handling.PASS;
    }

    /** Makes a step of a call that asks whether another actor's process lives, which races with its end. */
    Handling askingAfterOthers(Call call, Handling otherwise) {
        OutsideUses.Inquiry inquiry = outside.takeInquiry();
        if (inquiry == null) {
            return otherwise;
        }
        Lives.Life life = inquiry.life();
        if (!inquiry.onlyWhetherItLives() || !(otherwise instanceof Handling.Pass)) {
            return new Handling.Unmodelled("signalled, waited for or looked into a process of " + life.actor);
        }
        Operation look = Operation.onHandle(
                Op.ACCESS, "a process of " + life.actor, life.key, Flag.PROCESS, Flag.SINCE_VERSION_2);
        return new Handling.Step(look.failingOnlyWith(), call.registers(), Handling::plainResult);
    }

    Handling keyed(Call call) {
        return call.intAt(0) == 0 ? Handling.PASS : outside.looking("the System V key " + call.intAt(0), Access.CHANGE);
    }

    Handling queue(Call call) {
        return outside.looking("the message queue " + call.stringAt(0), Access.CHANGE);
    }

    static Handling socketOption(Call call) {
        boolean timesOut = call.intAt(1) == SOL_SOCKET
                && TIME_OUT_OPTIONS.contains(call.intAt(2))
                && (call.task().peek(call.longAt(3)) | call.task().peek(call.longAt(3) + Long.BYTES)) != 0;
        return timesOut ? new Handling.Unmodelled("gave a socket a time-out, which runs in real time") : Handling.PASS;
    }

    /** A datagram with an address needs no connection. */
    Handling send(Call call) {
        return call.socketAddress() == 0 ? Handling.PASS : socket(call);
    }

    Handling socket(Call call) {
        long address = call.socketAddress();
        long start = call.task().peek(address);
        Access access = call.syscall() == Syscall.BIND ? Access.CHANGE : Access.LOOK;
        if ((short) start == AF_UNIX) {
            String path = call.task().string(address + 2);
            String name = path.isEmpty() ? "@" + call.task().string(address + 3).replace('/', ' ') : path;
            Handling handling = path.isEmpty()
                    ? outside.looking("the socket " + name, access)
                    : named.unmodelled(call, CURRENT_DIRECTORY, path, access);
            return handling instanceof Handling.Pass
                            && !MACHINE_SERVICES.matcher(path).matches()
                    ? reaching(call, "the socket " + RawFiles.text(name))
                    : handling;
        }
        int port = Character.reverseBytes((char) (start >> 16));
        if (((short) start != AF_INET && (short) start != AF_INET6) || port == NAME_SERVICE_PORT) {
            return Handling.PASS;
        }
        if (port != 0) {
            outside.used("port " + port, Access.CHANGE);
        }
        return port == 0 && call.syscall() != Syscall.BIND ? Handling.PASS : reaching(call, "port " + port);
    }

    /** A server can use the root in the actor's name, and takes real time to answer. */
    private Handling reaching(Call call, String place) {
        if (call.syscall() == Syscall.BIND) {
            bound.add(place);
        }
        boolean mayBeItsOwn = bound.contains(place) || (place.startsWith("port ") && bound.contains("port 0"));
        return mayBeItsOwn
                ? Handling.PASS
                : new Handling.Follow(result -> {
                    if (result >= 0 || Errno.EINPROGRESS.is(result)) {
                        talksToAServer = true;
                        unmodelled.accept("talked to a server at " + place + ", whose work cannot be seen");
                    }
                });
    }

    boolean talksToAServer() {
        return talksToAServer;
    }
}
