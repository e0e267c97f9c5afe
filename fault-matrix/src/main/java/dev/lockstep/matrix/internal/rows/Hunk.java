package dev.lockstep.matrix.internal.rows;

import java.util.List;

/** One hunk, context included. {@code line} is where its header says that it starts, counting from 1. */
record Hunk(int line, List<String> before, List<String> after, boolean endsWithContext) {
    /** The only place where the hunk fits, counting from 0. Its line number never chooses between two. */
    int place(String path, List<String> lines) throws StaleException {
        // As in git apply, a hunk from the top of a file, or with no context after it, is tied to that end.
        List<Integer> places = Lines.places(lines, before).stream()
                .filter(at -> line > 1 || at == 0)
                .filter(at -> endsWithContext || at + before.size() == lines.size())
                .toList();
        if (places.isEmpty()) {
            throw new StaleException(path + ": the hunk for line " + line + " no longer fits");
        }
        if (places.size() > 1) {
            throw new StaleException(path + ": the hunk for line " + line + " fits " + places.size()
                    + " places, at lines " + (places.get(0) + 1) + " and " + (places.get(1) + 1)
                    + (places.size() > 2 ? " among them" : ""));
        }
        return places.get(0);
    }
}
