package dev.lockstep.harness.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Trace;
import org.jspecify.annotations.Nullable;

/** Ends a run. With the trace it becomes a finding or a test's failure. */
public final class Trouble extends RuntimeException {
    private final Finding.Kind kind;
    private final String subject;

    /** The subject, an invariant's or an actor's name, tells whether another schedule fails in the same way. */
    public Trouble(Finding.Kind kind, String subject, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.subject = subject;
    }

    public Trouble(Finding.Kind kind, String message) {
        this(kind, "", message, null);
    }

    public static Trouble misfit(int step, String why) {
        return new Trouble(Finding.Kind.MISFIT, "The schedule does not fit at step " + step + ": " + why);
    }

    public Finding.Kind kind() {
        return kind;
    }

    public boolean isLike(@Nullable Trouble other) {
        return other != null && kind == other.kind && subject.equals(other.subject);
    }

    /** The same, with more lines in its message. */
    public Trouble adding(String lines) {
        return new Trouble(kind, subject, getMessage() + "\n" + lines, getCause());
    }

    public Finding with(Trace trace) {
        return new Finding(kind, requireNonNull(getMessage()), trace);
    }
}
