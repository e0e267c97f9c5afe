package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** What to do with a call. Making a plan changes nothing, so a waiting call can be planned again. */
sealed interface Plan {
    Plan PASS = new Pass(() -> {});

    /** No other actor can tell that the call happened. The bookkeeping is done before it runs. */
    record Pass(Runnable bookkeeping) implements Plan {}

    /** Like {@link Pass}, for bookkeeping that needs the call's result. */
    record Follow(LongConsumer bookkeeping) implements Plan {}

    /** The call fails without reaching the kernel, as the rest of a short write does. */
    record Refuse(Errno errno, Runnable bookkeeping) implements Plan {}

    /**
     * The call runs, and no step describes it.
     *
     * @param what worded to follow the actor's name
     */
    record Unmodelled(String what) implements Plan {}

    /**
     * The call waits for its turn.
     *
     * @param issued the call that really runs, such as a lock that does not wait
     * @param conclusion does the bookkeeping for the kernel's result
     * @param preliminary whether the program's own call is still to come afterwards
     */
    record Step(Operation operation, Registers issued, LongFunction<StepResult> conclusion, boolean preliminary)
            implements Plan {
        Step(Operation operation, Registers issued, LongFunction<StepResult> conclusion) {
            this(operation, issued, conclusion, false);
        }
    }

    static Plan step(Call call, Operation operation) {
        return new Step(operation, call.registers(), Plan::plainResult);
    }

    static StepResult plainResult(long result) {
        return Errno.failed(result) ? StepResult.failed(Errno.nameOf(result)) : StepResult.OK;
    }
}
