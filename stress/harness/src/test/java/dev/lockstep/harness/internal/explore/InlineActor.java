package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.worker.Flock;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Runs a script on the real file system in the test's own thread, which is fast enough for brute force. */
final class InlineActor implements ActorProcess {
    private final Path root;
    private final Deque<FileScript.Line> lines;
    private final FileScript.Cursor cursor;
    private final List<String> notes = new ArrayList<>();
    private boolean ended;

    InlineActor(FileScript script, Path root) throws IOException {
        this.root = root;
        lines = new ArrayDeque<>(script.linesFor(root));
        cursor = new FileScript.Cursor(root, Flock::open);
    }

    @Override
    public Operation pending() {
        while (!lines.isEmpty() && !cursor.canRun(lines.peek())) {
            lines.pop();
        }
        // An exit that releases nothing would only multiply the schedules of brute force.
        if (lines.isEmpty() && cursor.opened.stream().noneMatch(LockHandle.class::isInstance)) {
            close();
        }
        if (ended || lines.isEmpty()) {
            return ended ? null : Operation.exit();
        }
        FileScript.Line line = lines.peek();
        Op op = line.verb().op;
        if (line.path().isEmpty()) {
            return Operation.onHandle(op, "", cursor.opened.size(), line.verb().flags);
        }
        String target =
                op == Op.RENAME || op == Op.LINK ? root.resolve(line.other()).toString() : "";
        Operation operation = Operation.between(op, root.resolve(line.path()).toString(), target, line.verb().flags);
        return op == Op.LIST ? operation.with(Operation.Flag.SORTS) : operation;
    }

    @Override
    public StepResult grant() {
        Operation operation = pending();
        if (operation.op() == Op.EXIT) {
            close();
            return StepResult.OK;
        }
        String seen = cursor.observe(lines.peek());
        if (seen.equals("false") && operation.has(Operation.Flag.BLOCKING)) {
            return StepResult.BLOCKED;
        }
        lines.pop();
        notes.add(seen);
        if (seen.equals("false") || seen.startsWith("failed")) {
            return StepResult.failed(seen);
        }
        boolean opens = operation.op() == Op.OPEN || operation.op() == Op.CREATE;
        return opens ? StepResult.opened(cursor.opened.size()) : StepResult.OK;
    }

    @Override
    public StepResult fail(IoError error) {
        throw new UnsupportedOperationException();
    }

    @Override
    public StepResult refuseDeadlock() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void kill() {
        close();
    }

    @Override
    public Outcome outcome() {
        return new Outcome.Returned(null);
    }

    @Override
    public List<String> takeNotes() {
        List<String> taken = List.copyOf(notes);
        notes.clear();
        return taken;
    }

    @Override
    public String stderr() {
        return "";
    }

    @Override
    public void close() {
        for (Closeable file : ended ? List.<Closeable>of() : cursor.opened) {
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        ended = true;
    }
}
