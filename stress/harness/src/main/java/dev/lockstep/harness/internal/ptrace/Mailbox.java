package dev.lockstep.harness.internal.ptrace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.ThreadTag;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a resident's {@link Mail}, and keeps the threads that wait for an answer from one job to the next. */
final class Mailbox {
    private static final int INPUT = 0;
    private static final int OUTPUT = 1;
    private static final List<Mail> KINDS = List.of(Mail.values());

    private final Map<Task, ByteBuffer> answers = new HashMap<>();
    private @Nullable Call ready;
    private @Nullable Letter source;
    private boolean leftFilesOpen;
    private boolean spent;

    /** A call that writes one message. */
    record Letter(Call call, Mail kind) {
        byte[] body() {
            byte[] body = new byte[call.intAt(2) - 1];
            call.task().read(call.longAt(1) + 1, body.length).get(body);
            return body;
        }

        String text() {
            return new String(body(), UTF_8);
        }

        Handling taken() {
            return new Handling.Answer(call.longAt(2));
        }
    }

    /** Returns null if the call is no mail. The function decides on what concerns only the job. */
    @Nullable
    Handling plan(Call call, Function<Letter, Handling> job) {
        Task task = call.task();
        if (call.syscall() == Syscall.READ && call.intAt(0) == OUTPUT && answers.containsKey(task)) {
            return deliver(call);
        }
        int kind = call.syscall() == Syscall.WRITE && call.intAt(0) == INPUT && call.intAt(2) > 0
                ? task.read(call.longAt(1), 1).get()
                : -1;
        if (kind < 0 || kind >= KINDS.size()) {
            return null;
        }
        var letter = new Letter(call, KINDS.get(kind));
        switch (letter.kind()) {
            case VACATES -> {
                return vacate(letter);
            }
            case READY -> {
                ready = call;
                return Handling.HOLD;
            }
            case SOURCE -> {
                source = letter;
                return Handling.HOLD;
            }
            case SPENT -> spent = true;
            case STARTS -> task.tagOfNext = ThreadTag.parse(letter.text());
            default -> {
                return job.apply(letter);
            }
        }
        return letter.taken();
    }

    private Handling deliver(Call call) {
        ByteBuffer answer = requireNonNull(answers.get(call.task()));
        byte[] part = new byte[Math.min(call.intAt(2), answer.remaining())];
        answer.get(part);
        call.task().write(call.longAt(1), part);
        return new Handling.Answer(part.length);
    }

    /** The call is made again after each file. */
    private Handling vacate(Letter letter) {
        Handling release = Leftovers.releaseOne(letter.call());
        if (release != null) {
            leftFilesOpen = true;
            return release;
        }
        Handling answer = leftFilesOpen ? new Handling.Answer(-Errno.EAGAIN.number) : letter.taken();
        leftFilesOpen = false;
        return answer;
    }

    boolean isReady() {
        return ready != null;
    }

    boolean isSpent() {
        return spent;
    }

    boolean isMain(Task task) {
        return ready != null && ready.task().equals(task);
    }

    /** Hands the next job over, and returns the thread that takes it. */
    Task begin(byte[] job) {
        Call call = requireNonNull(ready);
        ready = null;
        answers.put(call.task(), ByteBuffer.wrap(job));
        answer(call, true);
        return call.task();
    }

    /** Lets the sender of a letter that was held go on. */
    static void answer(Call call, boolean yes) {
        call.task().set(call.registers().skipped(yes ? call.longAt(2) : -Errno.EAGAIN.number));
        call.task().resume();
    }

    /** Asks at which line a thread stands. The argument runs the tree for one event, and says whether it lives. */
    String sourceOf(Task task, BooleanSupplier run) {
        Call asked = awaitSource(run).map(Letter::call).orElse(null);
        if (asked == null) {
            return "";
        }
        source = null;
        answers.put(asked.task(), ByteBuffer.allocate(Long.BYTES).putLong(0, task.tag.label()));
        answer(asked, true);
        return awaitSource(run).map(Letter::text).orElse("");
    }

    private Optional<Letter> awaitSource(BooleanSupplier run) {
        boolean lives = true;
        while (source == null && lives) {
            lives = run.getAsBoolean();
        }
        return Optional.ofNullable(source);
    }
}
