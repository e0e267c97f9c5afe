package dev.lockstep.harness.internal.ptrace.calls;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.HashSet;
import java.util.Set;

/** The calls that reach other processes without a file: signals, sockets and System V objects; and timers. */
final class ProcessCalls {
    private static final int AF_UNIX = 1;
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int NAME_SERVICE_PORT = 53;

    private final NamedCalls named;
    private final OutsideUses outside;
    private final Set<Integer> withTimer = new HashSet<>();

    ProcessCalls(NamedCalls named, OutsideUses outside) {
        this.named = named;
        this.outside = outside;
    }

    Handling aboutProcess(Call call) {
        outside.usedProcess(call.intAt(0));
        return Handling.PASS;
    }

    Handling keyed(Call call) {
        return call.intAt(0) == 0 ? Handling.PASS : outside.looking("the System V key " + call.intAt(0), Access.CHANGE);
    }

    Handling queue(Call call) {
        return outside.looking("the message queue " + call.stringAt(0), Access.CHANGE);
    }

    /** Most programs ask the machine's own services for users and hosts, which is no way to meet. */
    Handling socket(Call call) {
        long address = call.longAt(1);
        long start = call.task().peek(address);
        Access access = call.syscall() == Syscall.BIND ? Access.CHANGE : Access.LOOK;
        if ((short) start == AF_UNIX) {
            String name = call.task().string(address + 2);
            return name.isEmpty()
                    ? outside.looking(
                            "the socket @" + call.task().string(address + 3).replace('/', ' '), access)
                    : named.unmodelled(call, CURRENT_DIRECTORY, name, access);
        }
        int port = Character.reverseBytes((char) (start >> 16));
        boolean internet = (short) start == AF_INET || (short) start == AF_INET6;
        return internet && port != 0 && port != NAME_SERVICE_PORT
                ? outside.looking("port " + port, Access.CHANGE)
                : Handling.PASS;
    }

    Handling timer(Call call) {
        // The time that is left is the second of two pairs of longs.
        long setting = call.longAt(call.syscall() == Syscall.SETITIMER ? 1 : 2);
        boolean set = call.syscall() == Syscall.ALARM
                ? call.intAt(0) != 0
                : (call.task().peek(setting + 16) | call.task().peek(setting + 24)) != 0;
        if (set) {
            withTimer.add(call.task().pid);
        } else {
            withTimer.remove(call.task().pid);
        }
        return Handling.PASS;
    }

    Set<Integer> withTimer() {
        return withTimer;
    }
}
