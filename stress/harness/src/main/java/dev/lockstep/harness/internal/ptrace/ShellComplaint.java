package dev.lockstep.harness.internal.ptrace;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a command that the shell could not run from one that ran and failed. */
public final class ShellComplaint {
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;

    /** As dash and bash word it. A later command, a pipe or a "!" can hide the exit code, but not this. */
    private static final Pattern WORDS = Pattern.compile(
            "(?m)^\\S+: (-c: )?(line )?\\d+: (.+: (command )?not found|[Ss]yntax error.*)$|^\\S*sh: 0: [Cc]an(not|'t) open .*$");

    private ShellComplaint() {}

    public static Optional<String> in(int code, String errors) {
        Matcher said = WORDS.matcher(errors);
        if (said.find()) {
            return Optional.of(said.group());
        }
        return code == CANNOT_EXECUTE || code == NOT_FOUND
                ? Optional.of(
                        errors.strip().lines().reduce((earlier, later) -> later).orElse("exit code " + code))
                : Optional.empty();
    }
}
