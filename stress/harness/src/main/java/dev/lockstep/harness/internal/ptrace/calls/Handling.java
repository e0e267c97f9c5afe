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
    Handling HOLD = new Hold();

    /** No other actor can tell that the call happened. The bookkeeping is done before it runs. */
    record Pass(Runnable bookkeeping) implements Handling {}

    /** Like {@link Pass}, for bookkeeping that needs the call's result. */
    record Follow(LongConsumer bookkeeping) implements Handling {}

    /** The call fails without reaching the kernel, as the rest of a short write does. */
    record Refuse(Errno errno, Runnable bookkeeping) implements Handling {}

    /** The driver has done the call's work, and the kernel never sees it. */
    record Answer(long result) implements Handling {}

    /** Another call runs in its place. The task then goes on with the registers that the result leads to. */
    record Swap(Registers issued, LongFunction<Registers> afterwards) implements Handling {}

    /** The task stays stopped until whoever decided this resumes it. */
    record Hold() implements Handling {}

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
        public Step(Operation operation, Registers issued, LongFunction<StepResult> conclusion) {
            this(operation, issued, conclusion, false);
        }

        Step describedAs(Operation other) {
            return new Step(other, issued, conclusion, preliminary);
        }

        /** The same step, which also passes the kernel's result on. */
        public Step then(LongConsumer more) {
            return new Step(
                    operation,
                    issued,
                    result -> {
                        more.accept(result);
                        return conclusion.apply(result);
                    },
                    preliminary);
        }
    }

    static Handling step(Call call, Operation operation) {
        return new Step(operation, call.registers(), Handling::plainResult);
    }

    static StepResult plainResult(long result) {
        return Errno.failed(result) ? StepResult.failed(Errno.nameOf(result)) : StepResult.OK;
    }
}
