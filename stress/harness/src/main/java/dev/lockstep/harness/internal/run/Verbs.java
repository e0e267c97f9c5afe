package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Effect;
import dev.lockstep.harness.internal.trace.Caption;

/** Names a step by what it turned out to do. */
final class Verbs {
    private Verbs() {}

    static String of(Operation operation, Effect.Found found, Glimpse glimpse) {
        Op op = operation.op();
        if (!glimpse.call().isEmpty()) {
            return glimpse.call();
        }
        if (op == Op.OPEN || (op == Op.CREATE && found != Effect.Found.NOTHING && !operation.has(Flag.EXCLUSIVE))) {
            return operation.has(Flag.TRUNCATE) ? Caption.EMPTIES : "open";
        }
        if (op == Op.DELETE && found != Effect.Found.NOTHING) {
            return found == Effect.Found.DIRECTORY ? "rmdir" : "unlink";
        }
        if (op == Op.READ && found == Effect.Found.FILE && operation.errors().isEmpty()) {
            return "size";
        }
        return operation.has(Flag.EXCHANGE)
                ? "exchange"
                : operation.has(Flag.NAMELESS) ? "create-nameless" : op.toString();
    }
}
