package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Actors over variables and locks in memory, so that the strategies can be tried on millions of schedules. */
final class Machine {
    private static final Step STEP = new Step(0, "", Op.PAUSE, "", "", "ok", false, false);
    private static final int LOCKS = 100;

    enum Kind {
        LOCAL,
        READ,
        /** Reads, and skips the next instruction if the variable is not zero. */
        BRANCH,
        WRITE,
        /** Writes only if the variable is zero, so its footprint depends on the order. */
        CLAIM,
        /** Commutes with itself. */
        ADD,
        TRY_LOCK,
        LOCK,
        UNLOCK
    }

    record Instruction(Kind kind, int cell) {}

    private final List<List<Instruction>> programs;
    private final int[] next;
    private final int[] waitsFor;
    private final int[] variables = new int[LOCKS];
    private final int[] owners = new int[LOCKS];
    private final List<Event> events = new ArrayList<>();

    private Machine(List<List<Instruction>> programs) {
        this.programs = programs;
        next = new int[programs.size()];
        waitsFor = new int[programs.size()];
        Arrays.fill(waitsFor, -1);
        Arrays.fill(owners, -1);
    }

    /** Runs the strategy's next schedule, and returns its class: which steps of others each step conflicts after. */
    static List<List<Long>> run(List<List<Instruction>> programs, Strategy strategy) {
        Machine machine = new Machine(programs);
        while (machine.enabled() != 0) {
            strategy.took(machine.step(strategy.choose(machine.enabled())));
        }
        List<List<Long>> conflicts = new ArrayList<>();
        programs.forEach(program -> conflicts.add(new ArrayList<>()));
        for (int later = 0; later < machine.events.size(); later++) {
            Event event = machine.events.get(later);
            long predecessors = 0;
            for (Event earlier : machine.events.subList(0, later)) {
                predecessors += earlier.footprint().conflictsWith(event.footprint()) ? 1L << 8 * earlier.actor() : 0;
            }
            conflicts.get(event.actor()).add(predecessors << 16 | event.signature());
        }
        return conflicts;
    }

    private int enabled() {
        int enabled = 0;
        for (int actor = 0; actor < next.length; actor++) {
            enabled |= next[actor] < programs.get(actor).size() && waitsFor[actor] < 0 ? 1 << actor : 0;
        }
        return enabled;
    }

    private Event step(int actor) {
        int position = next[actor]++;
        Instruction instruction = programs.get(actor).get(position);
        int cell = instruction.cell();
        var footprint = new Footprint.Builder();
        switch (instruction.kind()) {
            case LOCAL -> {}
            case READ -> footprint.read(cell);
            case BRANCH -> {
                footprint.read(cell);
                next[actor] += variables[cell] == 0 ? 0 : 1;
            }
            case WRITE -> {
                footprint.write(cell);
                variables[cell] = actor;
            }
            case CLAIM -> {
                footprint.read(cell);
                if (variables[cell] == 0) {
                    footprint.write(cell);
                    variables[cell] = 1;
                }
            }
            case ADD -> {
                footprint.update(cell);
                variables[cell]++;
            }
            case TRY_LOCK, LOCK -> lock(actor, instruction, footprint);
            case UNLOCK -> unlock(actor, cell % 2, footprint);
        }
        events.add(new Event(actor, STEP, position, footprint.build(), enabled()));
        return events.get(events.size() - 1);
    }

    private void lock(int actor, Instruction instruction, Footprint.Builder footprint) {
        int lock = instruction.cell() % 2;
        footprint.read(LOCKS + lock);
        if (owners[lock] < 0) {
            footprint.write(LOCKS + lock);
            owners[lock] = actor;
        } else if (instruction.kind() == Kind.LOCK && owners[lock] != actor) {
            waitsFor[actor] = lock;
            next[actor]--;
        }
    }

    private void unlock(int actor, int lock, Footprint.Builder footprint) {
        if (owners[lock] == actor) {
            footprint.write(LOCKS + lock);
            owners[lock] = -1;
            Arrays.setAll(waitsFor, other -> waitsFor[other] == lock ? -1 : waitsFor[other]);
        }
    }
}
