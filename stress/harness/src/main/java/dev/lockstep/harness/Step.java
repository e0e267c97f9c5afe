package dev.lockstep.harness;

import dev.lockstep.internal.Terminal;

/**
 * One step that an actor took.
 *
 * @param number its place in the trace, from 1
 * @param actor who took it
 * @param op what it did
 * @param path relative to the root, which is "."; the label of a pause; empty for an exit or a kill
 * @param target the new name of a rename or a hard link, else empty
 * @param result "ok", "busy", "blocked", or an error such as "ENOENT"
 * @param changedDisk whether it changed a name, a file's bytes or its attributes
 * @param outsideRoot whether a path, with its links resolved, lay outside the root
 */
public record Step(
        int number,
        String actor,
        Op op,
        String path,
        String target,
        String result,
        boolean changedDisk,
        boolean outsideRoot) {

    /** Returns whether the step did all that was asked. */
    public boolean succeeded() {
        return result.equals("ok");
    }

    /** Returns the operation and its paths, as a trace shows them. */
    public String text() {
        return Terminal.oneLine(op + (path.isEmpty() ? "" : " " + path) + (target.isEmpty() ? "" : " -> " + target));
    }
}
