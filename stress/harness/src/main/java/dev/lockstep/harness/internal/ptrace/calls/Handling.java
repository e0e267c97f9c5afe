package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** What to do with a call. Deciding that changes nothing that a second decision would not, so a waiting call can be decided again. */
public sealed interface Handling {
    Handling PASS = new Pass(() -> {});

    /** No other actor can tell that the call happened. The bookkeeping is done before it runs. */
    record Pass(Runnable bookkeeping) implements Handling {}

    /** Like {@link Pass}, for bookkeeping that needs the call's result. */
    record Follow(LongConsumer bookkeeping) implements Handling {}

    /** The call fails without reaching the kernel, as the rest of a short write does. */
    record Refuse(Errno errno, Runnable bookkeeping) implements Handling {}

    /**
     * The call runs, and no step describes it.
     *
     * @param what worded to follow the actor's name
     */
    record Unmodelled(String what) implements Handling {}

    /**
     * The call waits for its turn.
     *
     * @param issued the call that really runs, such as a lock that does not wait
     * @param conclusion does the bookkeeping for the kernel's result
     * @param preliminary whether the program's own call is still to come afterwards
     */
    record Step(Operation operation, Registers issued, LongFunction<StepResult> conclusion, boolean preliminary)
            implements Handling {
        Step(Operation operation, Registers issued, LongFunction<StepResult> conclusion) {
            this(operation, issued, conclusion, false);
        }
    }

    static Handling step(Call call, Operation operation) {
        return new Step(operation, call.registers(), Handling::plainResult);
    }

    static StepResult plainResult(long result) {
        return Errno.failed(result) ? StepResult.failed(Errno.nameOf(result)) : StepResult.OK;
    }
}
