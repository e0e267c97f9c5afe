package dev.lockstep.harness.internal.power;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The losses that a search tries at one cut, the plainest first. All subsets would be too many. These follow Pillai et
 * al., "All File Systems Are Not Created Equal", OSDI 2014, and add whole files and whole kinds of change.
 */
public final class Losses {
    private static final int MOST_FOR_EVERY_SUBSET = 4;
    private static final int MOST_TEARS = 8;

    private final Unsynced disk;
    private final Set<BitSet> found = new LinkedHashSet<>();

    private Losses(Unsynced disk) {
        this.disk = disk;
    }

    public static Set<BitSet> worthTrying(Unsynced disk) {
        var losses = new Losses(disk);
        List<BitSet> operations =
                losses.groupedBy(index -> disk.ledger().momentOf(index).event());
        losses.lose(new BitSet());
        operations.forEach(losses::lose);
        losses.groupedBy(losses::dataOf).forEach(losses::lose);
        losses.lose(disk.where(index -> losses.dataOf(index) != null));
        losses.lose(disk.where(index -> losses.dataOf(index) == null));
        operations.forEach(losses::tear);
        operations.forEach(operation -> losses.lose(disk.where(index -> index >= operation.nextSetBit(0))));
        operations.forEach(operation -> losses.found.add(disk.keeping(operation)));
        if (operations.size() <= MOST_FOR_EVERY_SUBSET) {
            losses.loseEverySubset(operations);
        }
        return losses.found;
    }

    /** Every loss that the model allows. There are two to the power of the pieces. */
    public static Set<BitSet> all(Unsynced disk) {
        var losses = new Losses(disk);
        losses.lose(new BitSet());
        losses.loseEverySubset(losses.groupedBy(index -> index));
        return losses.found;
    }

    private @Nullable DiskFile dataOf(int piece) {
        return disk.ledger().line(piece).piece().dataOf();
    }

    /** Leaves out the pieces whose key is null. */
    private List<BitSet> groupedBy(IntFunction<@Nullable Object> key) {
        Map<Object, BitSet> groups = new LinkedHashMap<>();
        disk.unsafe().stream().forEach(index -> {
            Object group = key.apply(index);
            if (group != null) {
                groups.computeIfAbsent(group, unused -> new BitSet()).set(index);
            }
        });
        return List.copyOf(groups.values());
    }

    private void lose(BitSet pieces) {
        found.add(disk.losing(pieces));
    }

    /** A write can stop short, have a hole, land in one place only, or leave nothing but its size. */
    private void tear(BitSet operation) {
        int[] pieces = operation.stream().toArray();
        int last = operation.length() - 1;
        int tears = Math.min(pieces.length, MOST_TEARS);
        for (int tear = 0; tears > 1 && tear < tears; tear++) {
            int at = pieces[tear * (pieces.length - 1) / (tears - 1)];
            lose(disk.where(index -> operation.get(index) && index >= at));
            lose(disk.where(index -> index == at));
            lose(disk.where(index -> operation.get(index) && index != at && (index != last || at == last)));
        }
    }

    private void loseEverySubset(List<BitSet> groups) {
        Set<BitSet> subsets = new LinkedHashSet<>(List.of(new BitSet()));
        for (BitSet group : groups) {
            for (BitSet subset : List.copyOf(subsets)) {
                subsets.add(disk.losing(disk.where(index -> subset.get(index) || group.get(index))));
            }
        }
        found.addAll(subsets);
    }
}
