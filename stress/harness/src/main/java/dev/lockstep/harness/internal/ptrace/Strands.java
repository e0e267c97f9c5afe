package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names the calls that wait in one tree. A step's strand goes on with the first call that the step led to, and each
 * other begins a strand. Which thread made a call counts only last, so that the names are the same in every run.
 */
final class Strands {
    private static final Comparator<Waiting> BY_WHAT_IT_DOES = Comparator.comparing(
                    (Waiting call) -> call.step().operation().op())
            .thenComparing(call -> call.step().operation().path().replaceAll("[0-9]+", ""))
            .thenComparingLong(call -> call.step().operation().handle())
            .thenComparing(call -> call.step().operation().path(), Strands::byNumbersOfOneDigit);

    private final Map<Task, Named> byTask = new HashMap<>();
    private final Set<String> renewed = new HashSet<>();
    private String last = Pending.FIRST_STRAND;
    private int begun;

    private record Named(String strand, Registers call) {}

    /** Longer numbers may be process ids. */
    private static int byNumbersOfOneDigit(String one, String other) {
        return one.replaceAll("[0-9]{2,}", "").compareTo(other.replaceAll("[0-9]{2,}", ""));
    }

    void beginStep(String strand) {
        last = strand;
        renewed.clear();
    }

    /** Its call has run, so its next is another even if it looks the same. */
    void forget(Task task) {
        byTask.remove(task);
    }

    boolean knows(Task task) {
        return byTask.containsKey(task);
    }

    /** Whether a call has come or gone since they were last named. */
    boolean differFrom(List<Waiting> waiting) {
        for (Waiting call : waiting) {
            if (!isNamed(call)) {
                return true;
            }
        }
        return waiting.size() != byTask.size();
    }

    private boolean isNamed(Waiting waiting) {
        return isNamed(waiting.call());
    }

    boolean isNamed(Call call) {
        Named named = byTask.get(call.task());
        return named != null && named.call().repeats(call.registers());
    }

    /** Takes the calls in order of ancestry. */
    void name(List<Waiting> waiting) {
        if (!differFrom(waiting)) {
            return;
        }
        List<Waiting> unnamed = new ArrayList<>(waiting.size());
        Set<Task> named = new HashSet<>();
        for (Waiting call : waiting) {
            if (isNamed(call)) {
                named.add(call.call().task());
            } else {
                unnamed.add(call);
            }
        }
        byTask.keySet().retainAll(named);
        unnamed.sort(BY_WHAT_IT_DOES);
        for (Waiting call : unnamed) {
            String strand = freeName();
            byTask.put(call.call().task(), new Named(strand, call.call().registers()));
            renewed.add(strand);
        }
    }

    /** The timers' step comes after every step of the actor before it, so any strand may go on from there. */
    String freeName() {
        if (!last.equals(Pending.TIMER_STRAND)) {
            return isFree(last) ? last : Integer.toString(++begun);
        }
        for (int number = 0; ; number++) {
            String name = number == 0 ? Pending.FIRST_STRAND : Integer.toString(number);
            if (isFree(name)) {
                begun = Math.max(begun, number);
                return name;
            }
        }
    }

    private boolean isFree(String strand) {
        return byTask.isEmpty()
                || byTask.values().stream().noneMatch(named -> named.strand().equals(strand));
    }

    String of(Waiting waiting) {
        return requireNonNull(byTask.get(waiting.call().task())).strand();
    }

    boolean isRenewed(String strand) {
        return renewed.contains(strand);
    }
}
