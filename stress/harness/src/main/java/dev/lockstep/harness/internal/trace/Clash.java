package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.internal.Terminal;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two steps whose order made a schedule fail. */
public record Clash(Step earlier, Caption first, Step later, Caption second) {
    private static final Map<String, String> DONE = Stream.of(
                    "read:read",
                    "write:wrote",
                    "open:opened",
                    Caption.EMPTIES + ":emptied",
                    "create:created",
                    "stat:looked at",
                    "access:looked at",
                    "size:looked at",
                    "seek:looked at",
                    "list:listed",
                    "mkdir:made",
                    "symlink:made",
                    "unlink:removed",
                    "rmdir:removed",
                    "truncate:truncated",
                    "sync:synced",
                    "exec:ran",
                    "mmap:mapped",
                    "chdir:entered",
                    "readlink:read",
                    "lock-ex:locked",
                    "lock-sh:locked",
                    "unlock:unlocked",
                    "close:closed")
            .collect(Collectors.toMap(pair -> pair.split(":", 2)[0], pair -> pair.split(":", 2)[1]));

    /** Such as "b read count at 5, before a wrote it at 11". */
    public String sentence() {
        return words(" at " + earlier.number() + ",", " at " + later.number());
    }

    /** The same in every schedule that has this race: "b read count before a wrote it". */
    public String withoutNumbers() {
        return words("", "");
    }

    /** What they met at. */
    public String file() {
        return earlier.target().isEmpty() || earlier.path().equals(later.path()) ? earlier.path() : earlier.target();
    }

    private String words(String afterFirst, String afterSecond) {
        return Terminal.oneLine(phrase(earlier, first, name -> name) + afterFirst + " before "
                + phrase(later, second, name -> name.equals(file()) ? "it" : name) + afterSecond);
    }

    private static String phrase(Step step, Caption caption, UnaryOperator<String> naming) {
        String path = naming.apply(step.path());
        String deed = switch (step.result()) {
            case "ENOENT" -> path.equals("it") ? "found it gone" : "found no " + path;
            case "EEXIST" -> "found " + (step.target().isEmpty() ? path : naming.apply(step.target())) + " taken";
            case "busy", "blocked" -> "found " + path + " locked";
            default -> deed(step, caption, path, naming.apply(step.target()));
        };
        return caption.strand() + " " + deed;
    }

    private static String deed(Step step, Caption caption, String path, String target) {
        if (step.succeeded() && step.op() == Op.RENAME) {
            return target.equals("it") ? "replaced it" : "renamed " + path + " to " + target;
        }
        if (step.op() == Op.EXIT) {
            return "ended";
        }
        return step.succeeded() && DONE.containsKey(caption.verb())
                ? DONE.get(caption.verb()) + " " + path
                : (step.succeeded() ? "did " : "failed to do ") + '"' + caption.text(step) + '"';
    }
}
