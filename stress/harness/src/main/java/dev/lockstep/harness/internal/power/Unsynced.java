package dev.lockstep.harness.internal.power;

import dev.lockstep.harness.internal.trace.Cut;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * What a power cut can take at one moment.
 *
 * @param made the pieces that exist by then
 * @param unsafe those of them that no sync has covered
 */
public record Unsynced(Ledger ledger, BitSet made, BitSet unsafe) {
    /** Adds what cannot survive without these, and leaves out what cannot be lost. */
    public BitSet losing(BitSet some) {
        BitSet lost = new BitSet();
        unsafe.stream().forEach(index -> {
            Ledger.Line line = ledger.line(index);
            lost.set(
                    index,
                    some.get(index)
                            || line.needs().intersects(lost)
                            || line.follows().intersects(lost));
        });
        return lost;
    }

    /** Returns what is lost if only these survive, with all that they depend on. */
    BitSet keeping(BitSet some) {
        BitSet lost = (BitSet) unsafe.clone();
        lost.andNot(some);
        for (int index = unsafe.length() - 1; index >= 0; index = unsafe.previousSetBit(index - 1)) {
            if (!lost.get(index)) {
                lost.andNot(ledger.line(index).needs());
                lost.andNot(ledger.line(index).follows());
            }
        }
        return lost;
    }

    public BitSet where(IntPredicate test) {
        BitSet some = new BitSet();
        unsafe.stream().filter(test).forEach(some::set);
        return some;
    }

    public BitSet left(BitSet lost) {
        BitSet kept = (BitSet) made.clone();
        kept.andNot(lost);
        return kept;
    }

    public Image without(BitSet lost) {
        return new Image(ledger, left(lost));
    }

    /** The pieces that a cut's words name, of those that can be lost. */
    public BitSet named(Cut.Loss loss) {
        return where(index -> ledger.momentOf(index).event() == loss.step() - 1
                && ledger.placeOf(index) >= loss.firstPiece()
                && ledger.placeOf(index) <= loss.lastPiece());
    }

    /** The words for these pieces, in a schedule that has each event at that index. */
    public List<Cut.Loss> words(BitSet lost, IntUnaryOperator indexOfEvent) {
        List<Cut.Loss> losses = new ArrayList<>();
        for (int first = lost.nextSetBit(0); first >= 0; ) {
            int event = ledger.momentOf(first).event();
            int next = first;
            while (lost.get(next) && ledger.momentOf(next).event() == event) {
                next++;
            }
            int step = indexOfEvent.applyAsInt(event) + 1;
            boolean isWhole = ledger.placeOf(first) == 1
                    && !(made.get(next) && ledger.momentOf(next).event() == event);
            losses.add(
                    isWhole
                            ? Cut.Loss.ofAll(step)
                            : new Cut.Loss(step, ledger.placeOf(first), ledger.placeOf(next - 1)));
            first = lost.nextSetBit(next);
        }
        return losses;
    }
}
