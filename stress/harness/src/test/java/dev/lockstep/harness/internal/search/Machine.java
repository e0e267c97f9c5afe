package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Said;
import dev.lockstep.harness.internal.trace.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;

/** Tasks over variables and locks in memory, so that the strategies can be tried on millions of schedules. */
final class Machine {
    private static final Step STEP = new Step(0, "", Op.PAUSE, "", "", "ok", false, false);
    private static final Move ERROR = new Move.Fail(IoError.EIO);
    private static final Event.Timing TIMING = new Event.Timing("", 0, 0, false, false, false, Event.Timing.BUSY);
    static final int CLEAN_UP = 2;
    private static final int LOCKS = 100;
    private static final int BIRTH = 200;

    enum Kind {
        LOCAL,
        READ,
        /** Reads, and skips the next instruction if the variable is not zero. */
        BRANCH,
        WRITE,
        /** Writes only if the variable is zero, so its footprint depends on the order. So does whether it can fail. */
        CLAIM,
        /** Commutes with itself. */
        ADD,
        TRY_LOCK,
        LOCK,
        UNLOCK
    }

    record Instruction(Kind kind, int cell) {}

    /**
     * @param victims how many tasks, from the first, may suffer the one fault
     * @param lastIsSpawned whether the last task appears only with the first step of the first
     */
    record Setting(int victims, boolean lastIsSpawned) {
        static final Setting PLAIN = new Setting(0, false);
    }

    private final List<List<Instruction>> programs;
    private final Setting setting;
    private final int[] next;
    private final int[] waitsFor;
    private final BitSet refused = new BitSet();
    private final int[] variables = new int[LOCKS];
    private final int[] owners = new int[LOCKS];
    final List<Event> events = new ArrayList<>();
    private boolean hadFault;
    private boolean spawned;

    private Machine(List<List<Instruction>> programs, Setting setting) {
        this.programs = programs;
        this.setting = setting;
        next = new int[programs.size()];
        waitsFor = new int[programs.size()];
        spawned = !setting.lastIsSpawned();
        Arrays.fill(waitsFor, -1);
        Arrays.fill(owners, -1);
    }

    /** Runs the strategy's next schedule. */
    static Machine run(List<List<Instruction>> programs, Setting setting, Strategy strategy) {
        Machine machine = new Machine(programs, setting);
        for (Offer offer = machine.offer(); !offer.isEmpty(); offer = machine.offer()) {
            strategy.took(machine.step(strategy.choose(offer)));
        }
        return machine;
    }

    /** The schedule's class: which steps of others each step conflicts after. */
    List<List<Long>> equivalenceClass() {
        List<List<Long>> conflicts = new ArrayList<>();
        programs.forEach(program -> conflicts.add(new ArrayList<>()));
        for (int later = 0; later < events.size(); later++) {
            Event event = events.get(later);
            long predecessors = 0;
            for (Event earlier : events.subList(0, later)) {
                predecessors += earlier.footprint().conflictsWith(event.footprint()) ? 1L << 8 * earlier.task() : 0;
            }
            conflicts.get(event.task()).add(predecessors << 16 | event.signature());
        }
        return conflicts;
    }

    private Offer offer() {
        List<Choice> choices = new ArrayList<>();
        for (int task = 0; task < next.length - (spawned ? 0 : 1); task++) {
            if (next[task] < programs.get(task).size() && waitsFor[task] < 0) {
                choices.add(Choice.step(task));
                Instruction instruction = programs.get(task).get(next[task]);
                if (task < setting.victims() && !hadFault) {
                    choices.add(new Choice(task, Move.KILL));
                    if (instruction.kind() == Kind.CLAIM && variables[instruction.cell()] == 0) {
                        choices.add(new Choice(task, ERROR));
                    }
                }
            }
        }
        return new Offer(choices, new BitSet(), name -> -1, OptionalInt.empty(), task -> 0);
    }

    private Event step(Choice choice) {
        int task = choice.task();
        int position = next[task]++;
        Instruction instruction = programs.get(task).get(position);
        var footprint = new Footprint.Builder();
        if (task == 0 && !spawned) {
            spawned = true;
            footprint.update(BIRTH);
        } else if (task == next.length - 1 && position == 0) {
            footprint.read(BIRTH);
        }
        if (refused.get(task)) {
            footprint.read(LOCKS + instruction.cell() % 2);
            refused.clear(task);
        }
        hadFault |= Move.isFault(choice.move());
        if (choice.move().equals(Move.KILL)) {
            next[task] = Integer.MAX_VALUE;
            unlock(task, 0, footprint);
            unlock(task, 1, footprint);
        } else if (choice.move().equals(ERROR)) {
            // Code that handles an error may touch what no other path does.
            footprint.read(instruction.cell()).write(CLEAN_UP);
            variables[CLEAN_UP] = 0;
        } else {
            perform(task, instruction, footprint);
        }
        long signature = position + 100L * List.of(Move.STEP, Move.KILL, ERROR).indexOf(choice.move());
        events.add(new Event(
                choice, STEP, signature, signature, footprint.build(), offer().tasks(), TIMING, Said.NOTHING));
        return events.get(events.size() - 1);
    }

    private void perform(int task, Instruction instruction, Footprint.Builder footprint) {
        int cell = instruction.cell();
        switch (instruction.kind()) {
            case LOCAL -> {}
            case READ -> footprint.read(cell);
            case BRANCH -> {
                footprint.read(cell);
                next[task] += variables[cell] == 0 ? 0 : 1;
            }
            case WRITE -> {
                footprint.write(cell);
                variables[cell] = task;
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
            case TRY_LOCK, LOCK -> lock(task, instruction, footprint);
            case UNLOCK -> unlock(task, cell % 2, footprint);
        }
    }

    private void lock(int task, Instruction instruction, Footprint.Builder footprint) {
        int lock = instruction.cell() % 2;
        footprint.read(LOCKS + lock);
        if (owners[lock] < 0) {
            footprint.write(LOCKS + lock);
            owners[lock] = task;
        } else if (instruction.kind() == Kind.LOCK && owners[lock] != task) {
            waitsFor[task] = lock;
            refused.set(task);
            next[task]--;
        }
    }

    private void unlock(int task, int lock, Footprint.Builder footprint) {
        if (owners[lock] == task) {
            footprint.write(LOCKS + lock);
            owners[lock] = -1;
            Arrays.setAll(waitsFor, other -> waitsFor[other] == lock ? -1 : waitsFor[other]);
        }
    }
}
