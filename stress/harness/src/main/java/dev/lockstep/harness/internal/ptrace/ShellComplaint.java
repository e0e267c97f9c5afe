package dev.lockstep.harness.internal.ptrace;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a command that could not be started from one that ran and failed. */
public final class ShellComplaint {
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;

    /** As dash and bash word it. A later command, a pipe or a "!" can hide the exit code, but not this. */
    private static final Pattern WORDS = Pattern.compile(
            "(?m)^\\S+: (-c: )?(line )?\\d+: (.+: (command )?not found|[Ss]yntax error.*)$|^\\S*sh: 0: [Cc]an(not|'t) open .*$");

    /** As the programs that start another word it: flock and its kin, the loader, Python, Node.js, Java, Perl and Ruby. */
    private static final Pattern OF_LAUNCHERS = Pattern.compile("(?m)^("
            + "\\S+: (failed to execute |error while loading shared libraries: |can't open file '|No module named )"
            + "|Error: (Cannot find module |Could not find or load main class |Unable to access jarfile )"
            + "|Can't open perl script |ruby: No such file or directory -- ).*$");

    private ShellComplaint() {}

    public static Optional<String> in(int code, String errors) {
        for (Pattern words : List.of(WORDS, OF_LAUNCHERS)) {
            Matcher said = words.matcher(errors);
            if (said.find()) {
                return Optional.of(said.group());
            }
        }
        return code == CANNOT_EXECUTE || code == NOT_FOUND
                ? Optional.of(
                        errors.strip().lines().reduce((earlier, later) -> later).orElse("exit code " + code))
                : Optional.empty();
    }
}
