package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code /proc/PID/fdinfo} says of a descriptor. */
public record DescriptorInfo(String text) {
    private static final Pattern POSITION = Pattern.compile("pos:\\s*([0-9]+)");
    private static final Pattern FLAGS = Pattern.compile("flags:\\s*([0-7]+)");
    private static final int O_ACCMODE = 3;
    private static final int O_APPEND = 0x400;
    private static final int O_CLOEXEC = 0x80000;

    public static DescriptorInfo of(Task task, int descriptor, RawFiles files) {
        return new DescriptorInfo(files.read(task.proc("fdinfo/" + descriptor)));
    }

    public long position() {
        return number(POSITION, 10);
    }

    boolean isWritable() {
        return (number(FLAGS, 8) & O_ACCMODE) != 0;
    }

    boolean appends() {
        return (number(FLAGS, 8) & O_APPEND) != 0;
    }

    boolean closesOnExec() {
        return (number(FLAGS, 8) & O_CLOEXEC) != 0;
    }

    /** The strongest lock of a family that it holds. */
    Optional<Op> lock(String family) {
        return Pattern.compile(family + " +\\w+ +(READ|WRITE)")
                .matcher(text)
                .results()
                .map(lock -> lock.group(1).equals("WRITE") ? Op.LOCK_EXCLUSIVE : Op.LOCK_SHARED)
                .max(Comparator.comparing(Op.LOCK_EXCLUSIVE::equals));
    }

    private long number(Pattern field, int radix) {
        Matcher found = field.matcher(text);
        return found.find() ? Long.parseLong(found.group(1), radix) : 0;
    }
}
