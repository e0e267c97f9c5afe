package dev.lockstep.matrix.internal.rows;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds a row's edit in source whose surrounding lines have changed. The lines that it removes must be intact. */
public final class Relocation {
    private static final int CONTEXT = 3;
    private static final int NEARBY = 10;

    private Relocation() {}

    public static List<FileEdit> of(Row row, Path root) throws IOException, StaleException {
        List<FileEdit> edits = new ArrayList<>();
        for (FilePatch patch : row.patches()) {
            String before = patch.current(root);
            List<FilePatch.Splice> splices = new ArrayList<>();
            for (Hunk hunk : patch.hunks()) {
                splices.addAll(relocate(patch.path(), hunk, Lines.comparable(before)));
            }
            edits.add(patch.edit(before, splices));
        }
        return edits;
    }

    private static List<FilePatch.Splice> relocate(String path, Hunk hunk, List<String> lines) throws StaleException {
        List<Integer> whole = Lines.places(lines, hunk.before());
        if (!whole.isEmpty()) {
            int at = whole.size() == 1 ? whole.get(0) : hunk.place(path, lines);
            return List.of(new FilePatch.Splice(at, hunk.before().size(), hunk.after()));
        }
        List<FilePatch.Splice> splices = new ArrayList<>();
        int free = 0;
        for (AbstractDelta<String> change :
                DiffUtils.diff(hunk.before(), hunk.after()).getDeltas()) {
            List<Integer> places = places(hunk, change, lines);
            if (places.size() != 1 || places.get(0) < free) {
                throw new StaleException(path + ": the change near line "
                        + (hunk.line() + change.getSource().getPosition())
                        + (places.size() > 1 ? " could go in " + places.size() + " places" : " has lost its place"));
            }
            free = places.get(0) + change.getSource().size();
            splices.add(new FilePatch.Splice(
                    places.get(0), change.getSource().size(), change.getTarget().getLines()));
        }
        return splices;
    }

    private static List<Integer> places(Hunk hunk, AbstractDelta<String> change, List<String> lines) {
        List<String> removed = change.getSource().getLines();
        int from = change.getSource().getPosition();
        int to = from + removed.size();
        List<String> above = hunk.before().subList(Math.max(0, from - CONTEXT), from);
        List<String> below = hunk.before().subList(to, Math.min(hunk.before().size(), to + CONTEXT));
        List<Integer> places = Lines.places(lines, removed);
        if (places.size() == 1) {
            // The same line in another function is not the same place.
            List<String> over = lines.subList(0, places.get(0));
            List<String> under = lines.subList(places.get(0) + removed.size(), lines.size());
            boolean crossed = hasCrossed(above, over, under) || hasCrossed(below, under, over);
            boolean near = shares(above, over.subList(Math.max(0, over.size() - NEARBY), over.size()))
                    || shares(below, under.subList(0, Math.min(NEARBY, under.size())))
                    || Stream.concat(above.stream(), below.stream()).noneMatch(Relocation::saysSomething);
            return near && !crossed ? places : List.of();
        }
        return places.stream()
                .filter(at -> anchors(above, lines, at - above.size()) || anchors(below, lines, at + removed.size()))
                .toList();
    }

    private static boolean hasCrossed(List<String> context, List<String> ownSide, List<String> otherSide) {
        return shares(context.stream().filter(line -> !ownSide.contains(line)).toList(), otherSide);
    }

    private static boolean shares(List<String> context, List<String> lines) {
        return context.stream().filter(Relocation::saysSomething).anyMatch(lines::contains);
    }

    private static boolean anchors(List<String> context, List<String> lines, int at) {
        return context.stream().anyMatch(Relocation::saysSomething) && Lines.holds(lines, at, context);
    }

    private static boolean saysSomething(String line) {
        return line.chars().anyMatch(Character::isLetterOrDigit);
    }
}
