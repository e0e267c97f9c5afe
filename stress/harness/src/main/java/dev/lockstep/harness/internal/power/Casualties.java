package dev.lockstep.harness.internal.power;

import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Says what a cut has lost, and which syncs would have saved it. */
public final class Casualties {
    private static final int MOST_NAMED = 5;

    private final Unsynced disk;
    private final IntFunction<String> stepText;
    private final Map<DiskFile, String> paths = new HashMap<>();
    private final List<String> losses = new ArrayList<>();
    private final Map<DiskFile, Integer> syncs = new LinkedHashMap<>();

    /** The last argument gives the text of the step with some number. */
    public Casualties(Unsynced disk, BitSet lost, IntFunction<String> stepText) {
        this.disk = disk;
        this.stepText = stepText;
        paths.putAll(disk.without(disk.unsafe()).paths());
        paths.putAll(disk.without(new BitSet()).paths());
        paths.putAll(disk.without(lost).paths());
        Set<DiskFile> named = new HashSet<>();
        lost.stream().forEach(index -> {
            Piece piece = disk.ledger().line(index).piece();
            DiskFile file = piece.dataOf();
            if (file == null) {
                addOperation(piece, index);
            } else if (named.add(file)) {
                addData(file, lost);
            }
        });
    }

    private void addOperation(Piece piece, int index) {
        DiskFile synced = piece instanceof Piece.Naming naming
                ? naming.entries().stream()
                        .max(Comparator.comparing(entry -> entry.after() != null))
                        .orElseThrow()
                        .directory()
                : ((Piece.Setting) piece).file();
        int step = disk.ledger().momentOf(index).step();
        losses.add(stepText.apply(step) + " (at step " + step + ", never synced)");
        syncs.put(synced, index);
    }

    private void addData(DiskFile file, BitSet lost) {
        BitSet unsynced = disk.where(
                index -> file.equals(disk.ledger().line(index).piece().dataOf()));
        int[] steps = unsynced.stream()
                .filter(lost::get)
                .map(index -> disk.ledger().momentOf(index).step())
                .distinct()
                .toArray();
        int last = steps[steps.length - 1];
        losses.add((unsynced.stream().allMatch(lost::get) ? "" : "part of ") + "the data of " + nameOf(file, paths)
                + " (written at " + (steps.length == 1 ? "step " : "steps " + steps[0] + " to ") + last
                + ", never synced)");
        syncs.put(
                file,
                disk.where(index -> unsynced.get(index) && lost.get(index)).length() - 1);
    }

    /** Calls the file what the program would have called it then. */
    private String syncAfter(DiskFile file, int piece) {
        Map<DiskFile, String> then = new Image(disk.ledger(), disk.made().get(0, piece + 1)).paths();
        return "of " + nameOf(file, then) + " after step "
                + disk.ledger().momentOf(piece).step();
    }

    private static String nameOf(DiskFile file, Map<DiskFile, String> paths) {
        String path = paths.get(file);
        if (path == null) {
            return file.kind == DiskFile.Kind.DIRECTORY ? "a removed directory" : "a file with no name";
        }
        return path.isEmpty()
                ? "the root directory"
                : (file.kind == DiskFile.Kind.DIRECTORY ? "the directory " : "") + Terminal.oneLine(path);
    }

    /** The words after "lost:", and a line on the syncs. */
    public String words() {
        if (losses.isEmpty()) {
            return "nothing, so no sync would help";
        }
        List<String> missing = syncs.entrySet().stream()
                .map(sync -> syncAfter(sync.getKey(), sync.getValue()))
                .toList();
        return listed(losses, "; ") + "\nA sync " + listed(missing, ", and one ") + " would have saved it.";
    }

    private static String listed(List<String> items, String separator) {
        return items.stream().limit(MOST_NAMED).collect(Collectors.joining(separator))
                + (items.size() > MOST_NAMED ? " (and " + (items.size() - MOST_NAMED) + " more)" : "");
    }
}
