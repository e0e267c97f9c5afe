package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's code in one process, by which programs read clocks with no system call. It is rewritten to make the
 * calls. Runtimes read the monotonic clock thousands of times, so that one may repeat its last answer for a while.
 */
public final class Vdso {
    private static final int REPEATS = 250;

    /** {@code mov eax, N; syscall; ret}, and for {@code getrandom} a return with {@code ENOSYS}. */
    private static final Map<String, Long> STUBS = Map.of(
            "__vdso_gettimeofday", 0xc3050f00000060b8L,
            "__vdso_time", 0xc3050f000000c9b8L,
            "__vdso_getrandom", 0xc3ffffffdac0c748L);

    /** {@code RTLD_LAZY | RTLD_NOLOAD}. */
    private static final int IF_LOADED = 5;

    private static final int JUMP = 0xe9;
    private static final int JUMP_BYTES = 5;

    /** It goes at the end of the last page, which holds only padding and section headers. */
    private static final String CLOCK_GETTIME = String.join(
            "",
            "83ff01" + "7537", // if the clock is not CLOCK_MONOTONIC, make the call
            "48b8" + "0000000000000000", // rax = the address of the count
            "48ff08" + "488b10" + "4885d2" + "7822", // rdx = --count; if that is negative, make the call
            "48231537000000", // rdx &= mask
            "488b0528000000" + "4829d0" + "48894608", // time->tv_nsec = nanoseconds - rdx
            "488b0512000000" + "488906", // time->tv_sec = seconds
            "31c0" + "c3", // return 0
            "b8e4000000" + "0f05" + "c3" + "90909090"); // the call; then come seconds, nanoseconds and mask

    private static final int COUNT_ADDRESS_AT = 7;
    private static final int CODE_BYTES = CLOCK_GETTIME.length() / 2;
    private static final int ROOM = CODE_BYTES + 3 * Long.BYTES;
    private static final Optional<Layout> LAYOUT = layout();

    private final long code;
    private final long count;
    private boolean mayRepeat;

    /** Every process has the same vDSO as this JVM. */
    private record Layout(long size, long clockGettime, Map<Long, Long> stubs) {}

    private Vdso(long code, long count) {
        this.code = code;
        this.count = count;
    }

    private static Optional<Layout> layout() {
        try (var files = new RawFiles()) {
            Matcher map =
                    Pattern.compile("(\\p{XDigit}+)-(\\p{XDigit}+) .*\\[vdso]").matcher(files.read("/proc/self/maps"));
            if (!map.find()) {
                return Optional.empty();
            }
            long start = Long.parseUnsignedLong(map.group(1), 16);
            long clockGettime = addressOf("__vdso_clock_gettime");
            if (clockGettime == 0) {
                return Optional.empty();
            }
            Map<Long, Long> stubs = new HashMap<>();
            STUBS.forEach((name, stub) -> stubs.put(addressOf(name) - start, stub));
            stubs.remove(-start);
            return Optional.of(
                    new Layout(Long.parseUnsignedLong(map.group(2), 16) - start, clockGettime - start, stubs));
        }
    }

    /** Is 0 for a function that this kernel lacks, or that this C library cannot find. */
    private static long addressOf(String function) {
        NativeLibrary process = NativeLibrary.getProcess();
        Pointer vdso = process.getFunction("dlopen").invokePointer(new Object[] {"linux-vdso.so.1", IF_LOADED});
        return vdso == null ? 0 : process.getFunction("dlsym").invokeLong(new Object[] {vdso, function});
    }

    /**
     * Returns null if it cannot be rewritten, and must be hidden.
     *
     * @param count a word of the task's memory that nothing else uses, and that is zero
     */
    static @Nullable Vdso rewrite(Task task, long start, long count) {
        Layout layout = LAYOUT.orElse(null);
        if (layout == null) {
            return null;
        }
        long code = start + layout.size() - ROOM;
        ByteBuffer words = ByteBuffer.wrap(HexFormat.of().parseHex(CLOCK_GETTIME))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(COUNT_ADDRESS_AT, count);
        boolean written = true;
        while (words.hasRemaining()) {
            written &= task.poke(code + words.position(), words.getLong());
        }
        long entry = start + layout.clockGettime();
        written &= task.poke(entry, JUMP | (code - entry - JUMP_BYTES) << Byte.SIZE);
        for (Map.Entry<Long, Long> stub : layout.stubs().entrySet()) {
            written &= task.poke(start + stub.getKey(), stub.getValue());
        }
        return written ? new Vdso(code, count) : null;
    }

    Vdso inherited() {
        var copy = new Vdso(code, count);
        copy.mayRepeat = mayRepeat;
        return copy;
    }

    /**
     * Lets the next readings of the monotonic clock go without a stop.
     *
     * @param rising whether each is a nanosecond later than the last
     */
    public void repeat(Task stopped, long time, boolean rising) {
        long second = TimeUnit.SECONDS.toNanos(1);
        stopped.poke(code + CODE_BYTES, time / second);
        stopped.poke(code + CODE_BYTES + Long.BYTES, Math.min(second - 1, time % second + (rising ? REPEATS : 0)));
        stopped.poke(code + CODE_BYTES + 2L * Long.BYTES, rising ? -1 : 0);
        stopped.poke(count, REPEATS);
        mayRepeat = true;
    }

    /** Makes the next reading stop. */
    public void forget(Task any) {
        if (mayRepeat) {
            mayRepeat = !any.writeWords(count, 0);
        }
    }
}
