package dev.lockstep.harness.internal.ptrace.time;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Keeps the timers that a process sets and leaves running: alarms, POSIX timers and timer descriptors. */
final class Alarms {
    private static final int ITIMER_REAL = 0;
    private static final int ABSOLUTE = 1;
    private static final int SIGALRM = 14;
    private static final int SIGEV_NONE = 1;
    private static final int SIGEV_THREAD_ID = 4;
    private static final int SIGEVENT_BYTES = 20;
    private static final int SIGINFO_BYTES = 128;
    private static final int SI_TIMER = -2;
    private static final int TFD_IOC_SET_TICKS = 0x40085400;
    private static final Pattern CLOCK = Pattern.compile("clockid: *(\\d+)");

    private final ProcessTree tree;
    private final RawFiles files;
    private final Clocks clocks;
    private final Timers timers;
    private final Consumer<String> unmodelled;
    private final Map<Key, Alarm> alarms = new HashMap<>();

    /** @param family the call that sets it */
    private record Key(int process, Syscall family, int id) {}

    private static final class Alarm {
        final int clock;
        final Timer.Kind kind;
        final BooleanSupplier exists;
        final Runnable ring;

        @Nullable
        Timer timer;

        long interval;

        Alarm(int clock, Timer.Kind kind, BooleanSupplier exists, Runnable ring) {
            this.clock = clock;
            this.kind = kind;
            this.exists = exists;
            this.ring = ring;
        }
    }

    Alarms(ProcessTree tree, RawFiles files, Clocks clocks, Timers timers, Consumer<String> unmodelled) {
        this.tree = tree;
        this.files = files;
        this.clocks = clocks;
        this.timers = timers;
        this.unmodelled = unmodelled;
    }

    Handling plan(Call call) {
        Key posix = new Key(call.task().pid, Syscall.TIMER_SETTIME, call.intAt(0));
        return switch (call.syscall()) {
            case ALARM -> {
                Alarm alarm = alarmOf(call);
                long left = left(alarm);
                arm(alarm, call.task(), TimeUnit.SECONDS.toNanos(Integer.toUnsignedLong(call.intAt(0))), 0);
                yield new Handling.Answer(left == 0 ? 0 : Math.max(1, Math.round(left / 1e9)));
            }
            case SETITIMER ->
                call.intAt(0) == ITIMER_REAL ? set(call, alarmOf(call), TimeFormat.TIMEVAL, 1) : Handling.PASS;
            case GETITIMER ->
                call.intAt(0) == ITIMER_REAL ? get(call, alarmOf(call), TimeFormat.TIMEVAL, 1) : Handling.PASS;
            case TIMER_CREATE -> new Handling.Follow(result -> created(call, result));
            case TIMER_SETTIME -> set(call, alarms.get(posix), TimeFormat.TIMESPEC, 2);
            case TIMER_GETTIME -> get(call, alarms.get(posix), TimeFormat.TIMESPEC, 1);
            case TIMERFD_SETTIME -> setDescriptor(call);
            case TIMERFD_GETTIME -> get(call, descriptorOf(call), TimeFormat.TIMESPEC, 1);
            case TIMER_DELETE -> new Handling.Pass(() -> alarms.remove(posix));
            default -> throw new IllegalArgumentException(call.syscall() + " sets no timer");
        };
    }

    /** An alarm lasts through an exec, and the other timers do not. */
    void executed(Task task) {
        alarms.keySet().removeIf(key -> key.process() == task.pid && key.family() == Syscall.TIMER_SETTIME);
    }

    private Alarm alarmOf(Call call) {
        int process = call.task().pid;
        return alarms.computeIfAbsent(
                new Key(process, Syscall.SETITIMER, 0),
                key -> new Alarm(
                        Clocks.MONOTONIC,
                        Timer.Kind.SIGNAL,
                        () -> tree.hasProcess(process),
                        () -> Libc.call(Syscall.KILL, process, SIGALRM, 0)));
    }

    // struct sigevent: a value, the signal, how to tell, and the thread.
    private void created(Call call, long result) {
        if (result < 0 || !Clocks.isVirtual(call.intAt(0))) {
            return;
        }
        Task task = call.task();
        int id = task.peekInt(call.longAt(2));
        ByteBuffer event = task.read(call.longAt(1), SIGEVENT_BYTES);
        if (call.longAt(1) == 0) {
            event.putLong(0, id).putInt(8, SIGALRM);
        }
        Key key = new Key(task.pid, Syscall.TIMER_SETTIME, id);
        BooleanSupplier exists = () -> alarms.containsKey(key) && tree.hasProcess(task.pid);
        alarms.put(key, new Alarm(call.intAt(0), Timer.Kind.SIGNAL, exists, () -> signal(task.pid, id, event)));
    }

    /** Handlers look at the code of the signal to learn that a timer has sent it. */
    private static void signal(int process, int id, ByteBuffer event) {
        int signal = event.getInt(8);
        try (var info = new Memory(SIGINFO_BYTES)) {
            info.clear();
            info.setInt(0, signal);
            info.setInt(8, SI_TIMER);
            info.setInt(16, id);
            info.setLong(24, event.getLong(0));
            if (event.getInt(12) == SIGEV_THREAD_ID) {
                Libc.call(Syscall.RT_TGSIGQUEUEINFO, process, event.getInt(16), signal, Pointer.nativeValue(info), 0);
            } else if (event.getInt(12) != SIGEV_NONE) {
                Libc.call(Syscall.RT_SIGQUEUEINFO, process, signal, Pointer.nativeValue(info));
            }
        }
    }

    private @Nullable Alarm descriptorOf(Call call) {
        int process = call.task().pid;
        int descriptor = call.intAt(0);
        String info = "/proc/" + process + "/fdinfo/" + descriptor;
        Matcher clock = CLOCK.matcher(files.read(info));
        if (!clock.find()) {
            return null;
        }
        int id = Integer.parseInt(clock.group(1));
        var fresh = new Alarm(
                id,
                Timer.Kind.WAIT,
                () -> CLOCK.matcher(files.read(info)).find(),
                () -> onDescriptor(process, descriptor, true));
        return alarms.merge(
                new Key(process, Syscall.TIMERFD_SETTIME, descriptor),
                fresh,
                (known, other) -> known.clock == id ? known : other);
    }

    private Handling setDescriptor(Call call) {
        Alarm alarm = descriptorOf(call);
        if (alarm != null) {
            onDescriptor(call.task().pid, call.intAt(0), false);
        }
        return set(call, alarm, TimeFormat.TIMESPEC, 2);
    }

    /** Makes a timer descriptor readable, or no longer so, through a copy of it. */
    private void onDescriptor(int process, int descriptor, boolean ready) {
        long owner = Libc.call(Syscall.PIDFD_OPEN, process, 0, 0);
        long copy = Libc.call(Syscall.PIDFD_GETFD, owner, descriptor, 0);
        try (var setting = new Memory(2L * TimeFormat.BYTES)) {
            setting.clear();
            setting.setLong(0, ready ? 1 : 0);
            long result = ready
                    ? Libc.call(Syscall.IOCTL, copy, TFD_IOC_SET_TICKS, Pointer.nativeValue(setting))
                    : Libc.call(Syscall.TIMERFD_SETTIME, copy, 0, Pointer.nativeValue(setting), 0, 0);
            if (result < 0) {
                unmodelled.accept("set a timer descriptor, which the driver may not make ready here");
            }
        }
        LongStream.of(owner, copy).filter(open -> open >= 0).forEach(Libc::close);
    }

    /** The argument at the index is the interval and then the time, and the next one is for the old setting. */
    private Handling set(Call call, @Nullable Alarm alarm, TimeFormat format, int index) {
        long interval = format.read(call.task(), call.longAt(index));
        long time = format.read(call.task(), call.longAt(index) + TimeFormat.BYTES);
        if (alarm == null || interval == TimeFormat.INVALID || time == TimeFormat.INVALID) {
            return Handling.PASS;
        }
        Handling answer = get(call, alarm, format, index + 1);
        boolean absolute = time > 0 && format == TimeFormat.TIMESPEC && call.hasBit(1, ABSOLUTE);
        arm(alarm, call.task(), absolute ? Math.max(1, clocks.until(alarm.clock, time)) : time, interval);
        return answer;
    }

    private Handling get(Call call, @Nullable Alarm alarm, TimeFormat format, int index) {
        if (alarm == null) {
            return Handling.PASS;
        }
        if (call.longAt(index) != 0) {
            format.write(call.task(), call.longAt(index), alarm.interval);
            format.write(call.task(), call.longAt(index) + TimeFormat.BYTES, left(alarm));
        }
        return new Handling.Answer(0);
    }

    private long left(Alarm alarm) {
        return alarm.timer == null ? 0 : Math.max(1, timers.remaining(alarm.timer));
    }

    private void arm(Alarm alarm, Task task, long length, long interval) {
        if (alarm.timer != null) {
            timers.cancel(alarm.timer);
        }
        alarm.interval = interval;
        start(alarm, task, length, alarm.kind);
    }

    private void start(Alarm alarm, Task task, long length, Timer.Kind kind) {
        Timer.Kind again = kind == Timer.Kind.SIGNAL ? Timer.Kind.REPEATED_SIGNAL : kind;
        alarm.timer = length == 0
                ? null
                : timers.after(length, task, kind, alarm.exists, () -> {
                    start(alarm, task, alarm.interval, again);
                    alarm.ring.run();
                });
    }
}
