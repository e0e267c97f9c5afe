package dev.lockstep.harness.internal.power;

import dev.lockstep.harness.PowerLoss;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The changes and syncs of one schedule, and the rules of the model: which piece cannot survive without which, and
 * which a sync makes safe. Sets of pieces hold their indexes.
 */
public final class Ledger {
    private final PowerLoss model;
    private final DiskFile root;
    private final List<Line> lines = new ArrayList<>();
    private final SortedMap<Integer, BitSet> safeAfter = new TreeMap<>();
    private final Map<DiskFile, History> histories = new HashMap<>();
    private int lastInJournal = -1;

    /**
     * When something happened.
     *
     * @param event counts the schedule's choices from 0
     * @param step the number that the trace gives it
     */
    public record Moment(int event, int step, FileTime time) {}

    /**
     * A piece, and the earlier ones that it depends on.
     *
     * @param needs these are on the disk whenever it is
     * @param follows it is lost with any of these, unless it has been synced itself
     */
    record Line(Moment moment, Piece piece, BitSet needs, BitSet follows) {}

    /** The pieces that concern one file. */
    private static final class History {
        final BitSet data = new BitSet();
        final BitSet appended = new BitSet();
        final BitSet names = new BitSet();
        final BitSet settings = new BitSet();
        final Map<String, Integer> lastByName = new HashMap<>();
        int lastResize = -1;

        int lastPlacing = -1;
        boolean wasMoved;

        @Nullable
        DiskFile parent;

        /** Whether it has grown into blocks that ext4 has yet to place. Only then does a rename write it out. */
        boolean awaitsBlocks;

        /** How far ext4's journal had got when the file was made or last resized. */
        int journalMark = -1;
    }

    public Ledger(PowerLoss model, DiskFile root) {
        this.model = model;
        this.root = root;
        learnParents(root);
    }

    private void learnParents(DiskFile directory) {
        directory.entries.values().stream()
                .filter(file -> file.kind == DiskFile.Kind.DIRECTORY)
                .forEach(file -> {
                    historyOf(file).parent = directory;
                    learnParents(file);
                });
    }

    private History historyOf(DiskFile file) {
        return histories.computeIfAbsent(file, unused -> new History());
    }

    /** A name can be changed again only after its last change, and a directory removed only after its last entry. */
    public void named(Moment moment, List<Piece.Entry> entries) {
        Line line = addToJournal(moment, new Piece.Naming(entries));
        int index = lines.size() - 1;
        for (Piece.Entry entry : entries) {
            History directory = historyOf(entry.directory());
            set(line.needs(), directory.lastByName.getOrDefault(entry.name(), -1));
            DiskFile before = entry.before();
            if (before != null && entries.stream().noneMatch(other -> before.equals(other.after()))) {
                line.needs().or(historyOf(before).names);
            }
            directory.lastByName.put(entry.name(), index);
            directory.names.set(index);
            if (entry.after() != null) {
                placed(line, entry, entry.after(), entries.size() > 1);
            }
        }
        line.needs().clear(index);
    }

    private void placed(Line line, Piece.Entry entry, DiskFile file, boolean moves) {
        History history = historyOf(file);
        // A file that is moved into a folder which is then lost would vanish, though a rename is atomic.
        for (DiskFile above = entry.directory(); moves && above != null; above = historyOf(above).parent) {
            // Two directories could otherwise end up inside each other.
            boolean mayLoop = file.kind == DiskFile.Kind.DIRECTORY && historyOf(above).wasMoved;
            set(mayLoop ? line.needs() : line.follows(), historyOf(above).lastPlacing);
        }
        if (moves && entry.before() != null && history.awaitsBlocks && !isExchange(line)) {
            line.needs().or(history.data);
            history.awaitsBlocks = false;
        }
        if (file.id == 0 && history.lastPlacing < 0) {
            history.journalMark = lastInJournal;
        }
        history.lastPlacing = lines.size() - 1;
        history.parent = entry.directory();
        history.wasMoved = moves;
    }

    private static boolean isExchange(Line line) {
        return ((Piece.Naming) line.piece()).entries().stream().allMatch(entry -> entry.after() != null);
    }

    /**
     * Learns of a change to a file's bytes or size.
     *
     * @param fills whether what the file has grown by was written, and is no hole
     */
    public void wrote(Moment moment, DiskFile file, Contents before, Contents after, boolean fills) {

        History history = historyOf(file);
        boolean isWrittenOn = fills && after.size() > before.size();
        for (long index = 0; index * Contents.BLOCK < after.size(); index++) {
            long end = Math.min(after.size(), (index + 1) * Contents.BLOCK);
            boolean grows = isWrittenOn && end > before.size();
            if (grows || !after.block(index).equals(before.block(index))) {
                addData(moment, new Piece.Block(file, index, after.block(index)));
                history.appended.set(lines.size() - 1, grows);
            }
            if (grows) {
                resize(moment, new Piece.Size(file, end), index * Contents.BLOCK >= before.size());
            }
        }
        if (!isWrittenOn && after.size() != before.size()) {
            resize(moment, new Piece.Size(file, after.size()), false);
        }
    }

    /** On ext4 sizes survive in order, and one that takes a new block does not run ahead of the data. */
    private void resize(Moment moment, Piece.Size size, boolean takesABlock) {
        History history = historyOf(size.file());
        Line line = addData(moment, size);
        if (model == PowerLoss.EXT4) {
            set(line.follows(), history.lastResize);
            line.follows().or(takesABlock ? history.appended : new BitSet());
            history.journalMark = lastInJournal;
            history.awaitsBlocks |= takesABlock;
        }
        history.lastResize = lines.size() - 1;
    }

    private Line addData(Moment moment, Piece.Data piece) {
        historyOf(piece.file()).data.set(lines.size());
        return add(moment, piece);
    }

    /** Learns of a write that changed nothing but the time. */
    public void stamped(Moment moment, DiskFile file) {
        addData(moment, new Piece.Stamp(file));
    }

    public void set(Moment moment, Piece.Setting setting) {
        History history = historyOf(setting.file());
        addToJournal(moment, setting).needs().or(history.settings);
        history.settings.set(lines.size() - 1);
    }

    /** On ext4 names and attributes survive as a prefix. */
    private Line addToJournal(Moment moment, Piece piece) {
        Line line = add(moment, piece);
        if (model == PowerLoss.EXT4) {
            set(line.needs(), lastInJournal);
            lastInJournal = lines.size() - 1;
        }
        return line;
    }

    private Line add(Moment moment, Piece piece) {
        lines.add(new Line(moment, piece, new BitSet(), new BitSet()));
        return lines.get(lines.size() - 1);
    }

    private static void set(BitSet pieces, int index) {
        if (index >= 0) {
            pieces.set(index);
        }
    }

    /** Learns of a sync of a directory, or of some bytes of a file. */
    public void synced(int event, DiskFile file, long first, long last, boolean withAttributes) {
        History history = historyOf(file);
        BitSet pieces = new BitSet();
        history.data.stream()
                .filter(index -> !(line(index).piece() instanceof Piece.Block block)
                        || (block.index() >= first / Contents.BLOCK && block.index() <= last / Contents.BLOCK))
                .forEach(pieces::set);
        pieces.or(history.names);
        if (withAttributes) {
            pieces.or(history.settings);
        }
        set(pieces, history.journalMark);
        makeSafe(event, pieces);
        writtenOut(file);
    }

    /** Learns that the kernel has been made to write a file out, which by itself makes nothing safe. */
    public void writtenOut(DiskFile file) {
        historyOf(file).awaitsBlocks = false;
    }

    public void syncedAll(int event) {
        histories.keySet().forEach(this::writtenOut);
        makeSafe(event, all());
    }

    private void makeSafe(int event, BitSet pieces) {
        for (int index = pieces.length() - 1; index >= 0; index = pieces.previousSetBit(index - 1)) {
            pieces.or(line(index).needs());
        }
        safeAfter.computeIfAbsent(event, unused -> new BitSet()).or(pieces);
    }

    public BitSet all() {
        BitSet all = new BitSet();
        all.set(0, lines.size());
        return all;
    }

    /** The events that changed or synced something. */
    public BitSet events() {
        BitSet events = new BitSet();
        lines.forEach(line -> events.set(line.moment().event()));
        safeAfter.keySet().forEach(events::set);
        return events;
    }

    /** The disk at a moment at which only these events have happened, which must include all that they conflict with. */
    public Unsynced after(IntPredicate happened) {
        BitSet made = new BitSet();
        all().stream().filter(index -> happened.test(momentOf(index).event())).forEach(made::set);
        BitSet unsafe = (BitSet) made.clone();
        safeAfter.forEach((event, pieces) -> {
            if (happened.test(event)) {
                unsafe.andNot(pieces);
            }
        });
        return new Unsynced(this, made, unsafe);
    }

    public Moment momentOf(int piece) {
        return line(piece).moment();
    }

    /** Counts the pieces of one event from 1. */
    public int placeOf(int piece) {
        int first = piece;
        while (first > 0 && momentOf(first - 1).event() == momentOf(piece).event()) {
            first--;
        }
        return piece - first + 1;
    }

    Line line(int index) {
        return lines.get(index);
    }

    DiskFile root() {
        return root;
    }
}
