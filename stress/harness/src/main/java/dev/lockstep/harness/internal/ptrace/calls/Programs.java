package dev.lockstep.harness.internal.ptrace.calls;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.Place;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides on {@code exec}, in which the kernel reads the program and its interpreters, and closes descriptors. */
final class Programs {
    private static final int MOST_INTERPRETERS = 6;
    private static final Pattern SCRIPT = Pattern.compile("#![ \\t]*([^ \\t\\n\\x00]+)");
    private static final int PT_INTERP = 3;
    private static final int ELF_HEADER_BYTES = 64;
    private static final int SEGMENT_HEADER_BYTES = 56;

    private final WatchedRoot root;
    private final RawFiles files;
    private final Releases releases;
    private final LongSupplier handles;

    Programs(WatchedRoot root, RawFiles files, Releases releases, LongSupplier handles) {
        this.root = root;
        this.files = files;
        this.releases = releases;
        this.handles = handles;
    }

    /** @param loading how reading the program would be handled, if that were all */
    Handling exec(Call call, Handling loading, int directory, String name) {
        Task task = call.task();
        String program = root.locate(task, directory, name, true).raw();
        List<String> interpreters = watchedInterpreters(task, program);
        Operation release = files.stat(program) == null ? null : releases.atExec(task);
        boolean releasesAsVersion1 = release != null && release.version() == 1;
        Operation operation;
        if (loading instanceof Handling.Step step) {
            // Version 1 had no step for an exec that did both.
            operation = releasesAsVersion1 ? step.operation().with(Flag.SINCE_VERSION_2) : step.operation();
        } else if (!interpreters.isEmpty()) {
            operation = Operation.on(Op.READ, interpreters.get(0));
            operation = releasesAsVersion1 ? operation : operation.with(Flag.SINCE_VERSION_2);
        } else {
            // Partial, because an exec that fails closes nothing.
            return release == null || loading instanceof Handling.Unmodelled
                    ? loading
                    : Handling.step(call, release.with(Flag.PARTIAL));
        }
        operation = operation.with(Flag.RUNS).failingOnlyWith(IoError.EIO, IoError.EACCES, IoError.EMFILE);
        return new Handling.Step(
                release == null ? operation : operation.with(Flag.RELEASES),
                call.registers(),
                result -> (result == 0 ? started(task) : Handling.plainResult(result)).withInterpreters(interpreters));
    }

    /** A watched program cannot be written while it runs. */
    private StepResult started(Task task) {
        String link = "/proc/" + task.pid + "/exe";
        String name = files.readLink(link);
        if (name == null || !root.watches(name)) {
            return StepResult.OK;
        }
        var running = new OpenFile(handles.getAsLong(), "", RawFiles.text(name), false, false);
        task.descriptors.put(DescriptorTable.PROGRAM, running);
        return StepResult.opened(running.handle);
    }

    private List<String> watchedInterpreters(Task task, String program) {
        List<String> watched = new ArrayList<>();
        String name = interpreterOf(program);
        for (int depth = 0; depth < MOST_INTERPRETERS && !name.isEmpty(); depth++) {
            Place place = root.locate(task, CURRENT_DIRECTORY, name, true);
            if (place.watched()) {
                watched.add(place.text());
            }
            name = interpreterOf(place.raw());
        }
        return watched;
    }

    private String interpreterOf(String program) {
        String head = files.head(program);
        Matcher script = SCRIPT.matcher(head);
        if (script.lookingAt()) {
            return script.group(1);
        }
        return head.startsWith("\177ELF\2") && head.length() >= ELF_HEADER_BYTES ? loaderOf(head) : "";
    }

    // The header has the segment table's offset at 32 and its length at 56. A segment has its own offset at 8.
    private static String loaderOf(String head) {
        ByteBuffer elf = ByteBuffer.wrap(head.getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
        long segment = elf.getLong(32);
        for (int left = elf.getChar(56);
                left > 0 && segment >= 0 && segment <= elf.limit() - SEGMENT_HEADER_BYTES;
                left--) {
            long offset = elf.getLong((int) segment + 8);
            if (elf.getInt((int) segment) == PT_INTERP && offset >= 0 && offset < head.length()) {
                return head.substring((int) offset).split("\0", 2)[0];
            }
            segment += SEGMENT_HEADER_BYTES;
        }
        return "";
    }
}
