package dev.lockstep.matrix.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.lockstep.matrix.internal.output.HeldOutput;
import dev.lockstep.matrix.internal.trial.Isolation;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Trial;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Decides whether a failure is the patch's doing. A kill is three runs in a row, in the same conditions: patched,
 * patched again, and the control. The control exposes whatever fails the test from now on. The second run exposes
 * what fails it once, such as a leftover that the test then cleans up, or every other time.
 *
 * <p>Rows take turns unless the user says that their tests are independent. Side by side they fall into step, so a
 * mutant that spoils something shared would fail its neighbour's two runs, and be gone for the control.
 */
public final class Confirmation {
    public record Ruling(Verdict verdict, String message, String modelled) {}

    /** How the test ends unpatched, and what it takes for it to pass. */
    public record Baseline(Outcome outcome, Isolation isolation) {
        /** Without what a passing run printed, which may be too long to keep for every test. */
        Baseline brief() {
            return outcome.kind() == Outcome.Kind.PASSED
                    ? new Baseline(new Outcome(outcome.kind(), "", outcome.modelled()), isolation)
                    : this;
        }
    }

    private static final Set<Outcome.Kind> MAY_PASS_ELSEWHERE =
            Set.of(Outcome.Kind.FAILED, Outcome.Kind.CRASHED, Outcome.Kind.SKIPPED);

    private final ReadWriteLock machine = new ReentrantReadWriteLock(true);
    private final boolean independent;

    public Confirmation(boolean independent) {
        this.independent = independent;
    }

    /** A run whose failure will be confirmed before it counts. */
    public interface Screening {
        Outcome run() throws IOException, InterruptedException;
    }

    /** Screens beside other tests if the isolation allows, and never during a confirmation that takes its turn. */
    public Outcome screen(Isolation isolation, Screening screening) throws IOException, InterruptedException {
        Lock turn = take(isolation == Isolation.SHARED);
        try {
            return screening.run();
        } finally {
            turn.unlock();
        }
    }

    public Baseline baseline(Trial trial, List<Isolation> isolations) throws IOException, InterruptedException {
        Baseline first = null;
        for (Isolation isolation : isolations) {
            Outcome outcome = screen(isolation, () -> trial.control(isolation));
            if (outcome.kind() == Outcome.Kind.PASSED) {
                return new Baseline(outcome, isolation);
            }
            first = first == null ? new Baseline(outcome, isolation) : first;
            if (!MAY_PASS_ELSEWHERE.contains(outcome.kind())) {
                break;
            }
        }
        return requireNonNull(first);
    }

    /** If other rows may have spoilt the three runs, they are made once more, alone. With no expected text, any failure counts. */
    public Ruling rule(Trial trial, Isolation isolation, String expected) throws IOException, InterruptedException {
        Outcome first;
        Outcome second;
        Outcome control;
        Lock turn = take(independent && isolation == Isolation.SHARED);
        try {
            first = trial.patched(isolation);
            if (first.kind() != Outcome.Kind.FAILED) {
                return withoutFailure(first);
            }
            second = holds(first.evidence(), expected) ? trial.patched(isolation) : first;
            control = trial.control(isolation);
        } finally {
            turn.unlock();
        }
        if (second.kind() == Outcome.Kind.PASSED) {
            return ruling(
                    Verdict.UNCONFIRMED, "With the patch, the test failed and then passed. The failure was:\n", first);
        }
        boolean repeated = second.kind() == Outcome.Kind.FAILED
                && holds(second.evidence(), expected) == holds(first.evidence(), expected);
        if (repeated && control.kind() == Outcome.Kind.PASSED) {
            return byReason(first, control, expected);
        }
        if (isolation == Isolation.SHARED) {
            return rule(trial, Isolation.ALONE, expected);
        }
        return repeated
                ? ruling(
                        Verdict.UNCONFIRMED,
                        "Straight after, the test did not pass without the patch either:\n",
                        control)
                : ruling(Verdict.UNCONFIRMED, "With the patch, a second run ended in another way:\n", second);
    }

    private Lock take(boolean besideOthers) throws InterruptedException {
        Lock turn = besideOthers ? machine.readLock() : machine.writeLock();
        turn.lockInterruptibly();
        return turn;
    }

    private static Ruling withoutFailure(Outcome outcome) {
        return switch (outcome.kind()) {
            case PASSED ->
                new Ruling(
                        Verdict.SURVIVED,
                        "The test passed with the patch"
                                + (outcome.patchUnread() ? ", and never loaded the patched file" : ""),
                        outcome.modelled());
            case SKIPPED, MISSING -> ruling(Verdict.SURVIVED, "", outcome);
            case CRASHED, FAILED -> ruling(Verdict.WRONG_REASON, "", outcome);
            case UNCOMPILABLE -> ruling(Verdict.UNCOMPILABLE, "", outcome);
            case TIMED_OUT -> ruling(Verdict.TIMEOUT, "", outcome);
        };
    }

    private static Ruling byReason(Outcome failure, Outcome control, String expected) {
        if (!holds(failure.evidence(), expected)) {
            boolean quoted = holds(failure.text(), expected);
            return ruling(
                    Verdict.WRONG_REASON,
                    quoted ? "The text is only in source code that the failure quotes:\n" : "",
                    failure);
        }
        if (!expected.isEmpty() && holds(control.text(), expected)) {
            return ruling(Verdict.WRONG_REASON, "The passing run prints the text too. The failure was:\n", failure);
        }
        if (!holds(HeldOutput.removeFrom(failure.evidence(), control.text()), expected)) {
            return ruling(
                    Verdict.WRONG_REASON,
                    "The text is only in output that the runner hides when a test passes; turn its capture off:\n",
                    failure);
        }
        if (control.isCut()) {
            return ruling(
                    Verdict.UNCONFIRMED,
                    "The passing run prints over 64 MiB, too much to search for the text. The failure was:\n",
                    failure);
        }
        // A failure may come before the test says that it is modelled.
        return new Ruling(
                Verdict.KILLED, failure.text(), failure.modelled().isEmpty() ? control.modelled() : failure.modelled());
    }

    private static Ruling ruling(Verdict verdict, String preface, Outcome outcome) {
        return new Ruling(verdict, preface + outcome.text(), outcome.modelled());
    }

    /** A header is one line, so any run of white space equals any other. */
    private static boolean holds(String text, String expected) {
        return comparable(text).contains(comparable(expected));
    }

    private static String comparable(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC).replaceAll("\\s+", " ");
    }
}
