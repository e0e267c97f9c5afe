package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable.SharedMap;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import java.util.Set;

/** Decides on the calls that make something durable, and says how much. */
final class SyncCalls {
    private static final int MS_SYNC = 4;

    private static final int LIST_OF_THE_MODE = 28;

    private final WatchedRoot root;
    private final RawFiles files;
    private final DescriptorCalls open;

    SyncCalls(WatchedRoot root, RawFiles files, DescriptorCalls open) {
        this.root = root;
        this.files = files;
        this.open = open;
    }

    Handling file(Call call, Flag... flags) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        return file == null ? open.unknown(call, call.intAt(0)) : Handling.step(call, file.step(Op.SYNC, flags));
    }

    Handling fileSystem(Call call) {
        Status other = files.stat(call.task().proc("fd/" + call.intAt(0)));
        Status own = files.stat(root.raw());
        boolean isOurs = call.task().descriptors.get(call.intAt(0)) == null
                && other != null
                && own != null
                && other.device() == own.device();
        return isOurs ? everything(call) : file(call, Flag.WHOLE_DISK);
    }

    /** The machine's disks have nothing to do with it. */
    Handling everything(Call call) {
        Operation sync = Operation.on(Op.SYNC, RawFiles.text(root.raw()), Flag.WHOLE_DISK, Flag.SINCE_VERSION_2);
        return new Handling.Step(sync.failingOnlyWith(), call.registers().skipped(0), Handling::plainResult);
    }

    Handling map(Call call) {
        long address = call.longAt(0);
        SharedMap map = call.task().descriptors.mapAt(address);
        if (map == null || !call.hasBit(2, MS_SYNC) || call.longAt(1) == 0) {
            return Handling.PASS;
        }
        long first = map.offset() + address - map.start();
        return Handling.step(
                call,
                map.file()
                        .step(Op.SYNC, Flag.DATA_ONLY, Flag.SINCE_VERSION_2)
                        .over(Operation.Range.ofBytes(first, call.longAt(1))));
    }

    /** Copying tools remove lists, or set one with no more in it than the mode, which can be read. */
    static Handling attribute(Call call, int nameIndex, Handling handling) {
        String name = call.stringAt(nameIndex);
        boolean sets =
                Set.of(Syscall.SETXATTR, Syscall.LSETXATTR, Syscall.FSETXATTR).contains(call.syscall());
        boolean isReadable = name.startsWith("user.")
                || (name.startsWith("system.posix_acl_")
                        && (!sets || (name.endsWith("access") && call.longAt(3) <= LIST_OF_THE_MODE)));
        return !isReadable && handling instanceof Handling.Step step
                ? step.describedAs(step.operation().with(Flag.UNREADABLE))
                : handling;
    }
}
