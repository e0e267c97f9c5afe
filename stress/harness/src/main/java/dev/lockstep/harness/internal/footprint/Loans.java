package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Footprints.Handle;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The files whose pages an actor has spliced into a pipe or a socket, where a later write to them still shows. */
final class Loans {
    private final Map<Inode, BitSet> borrowers = new HashMap<>();

    /** The open files whose writing starts at the end. */
    private final Set<Handle> appending = new HashSet<>();

    void lend(Inode inode, int actor) {
        borrowers.computeIfAbsent(inode, unused -> new BitSet()).set(actor);
    }

    void opened(Handle handle, Operation open) {
        if (open.has(Flag.APPEND) || open.has(Flag.TRUNCATE) || open.has(Flag.EXCLUSIVE)) {
            appending.add(handle);
        }
    }

    /** Returns whether the change may reach another actor's pages. An emptied file gets new ones. */
    boolean areChangedBy(int actor, Operation change, Inode inode, BooleanSupplier hasGrown) {
        if (change.has(Flag.TRUNCATE)) {
            borrowers.remove(inode);
        }
        BitSet actors = borrowers.get(inode);
        return actors != null
                && change.op() != Op.TRUNCATE
                && !(appending.contains(new Handle(actor, change.handle())) && hasGrown.getAsBoolean())
                && actors.stream().anyMatch(other -> other != actor);
    }
}
