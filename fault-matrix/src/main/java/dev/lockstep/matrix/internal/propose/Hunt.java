package dev.lockstep.matrix.internal.propose;

import dev.lockstep.matrix.internal.judge.Confirmation;
import dev.lockstep.matrix.internal.judge.Verdict;
import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.output.Proposal;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.trial.Isolation;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Trial;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the tests that reach one mutant, until a failure is confirmed. */
final class Hunt {
    /** A test that takes longer than this, on top of some multiple of its own time, is taken to hang. That kills nothing. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private static final int SLOWDOWN = 5;

    /** Each costs its time limit and a JVM, and a mutant that hangs one test hangs most. */
    private static final int MOST_HANGS = 3;

    private final Mutant mutant;
    private final Confirmation confirmation;
    private final Duration timeout;
    private final Map<Fate, RowResult> doubts = new EnumMap<>(Fate.class);
    private int hangs;

    Hunt(Mutant mutant, Confirmation confirmation, Duration timeout) {
        this.mutant = mutant;
        this.confirmation = confirmation;
        this.timeout = timeout;
    }

    RowResult run(JavaTrials trials, List<Reach.Test> tests) throws IOException, InterruptedException {
        String errors = "";
        for (FileEdit spelling : mutant.spellings()) {
            try (JavaTrials.Build build = trials.compile(List.of(spelling))) {
                if (build.errors().isEmpty()) {
                    return run(build, spelling, tests);
                }
                errors = build.errors().get();
            }
        }
        return Fate.UNVIABLE.of(mutant, mutant.spellings().get(0), "", "", "It does not compile:\n" + errors);
    }

    private RowResult run(JavaTrials.Build build, FileEdit spelling, List<Reach.Test> tests)
            throws IOException, InterruptedException {
        int passed = 0;
        for (Reach.Test test : tests) {
            Outcome outcome = screen(build, test);
            if (outcome.kind() == Outcome.Kind.FAILED && !mutant.isArtifact(outcome.text())) {
                Optional<RowResult> kill = confirm(build, spelling, test, outcome);
                if (kill.isPresent()) {
                    return kill.get();
                }
            } else if (outcome.kind() == Outcome.Kind.FAILED) {
                doubt(Fate.UNVIABLE, spelling, test, outcome.text());
            } else if (outcome.kind() == Outcome.Kind.TIMED_OUT || outcome.kind() == Outcome.Kind.CRASHED) {
                doubt(
                        outcome.kind() == Outcome.Kind.TIMED_OUT ? Fate.TIMEOUT : Fate.UNCONFIRMED,
                        spelling,
                        test,
                        outcome.text());
                if (++hangs == MOST_HANGS) {
                    break;
                }
            } else {
                passed++;
            }
        }
        String message = tests.isEmpty()
                ? "No test gets to where it would differ."
                : "Tests that reach it and do not fail: " + passed + ".";
        return Stream.of(Fate.TIMEOUT, Fate.UNCONFIRMED, Fate.UNVIABLE)
                .map(doubts::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Fate.SURVIVED.of(mutant, spelling, "", "", message));
    }

    private Outcome screen(JavaTrials.Build build, Reach.Test test) throws IOException, InterruptedException {
        Duration limit = Collections.min(List.of(timeout, GRACE.plus(test.time().multipliedBy(SLOWDOWN))));
        return confirmation.screen(
                test.isolation(),
                () -> test.isolation() == Isolation.SHARED
                        ? build.runNext(test.name(), limit)
                        : build.trial(test.name()).patched(test.isolation()));
    }

    private Optional<RowResult> confirm(JavaTrials.Build build, FileEdit spelling, Reach.Test test, Outcome failure)
            throws IOException, InterruptedException {
        try (Trial trial = build.trial(test.name())) {
            String text = Proposal.of(failure.evidence(), "").strip();
            Confirmation.Ruling ruling = confirmation.rule(trial, test.isolation(), text);
            if (!text.isEmpty() && ruling.verdict() != Verdict.KILLED && ruling.verdict() != Verdict.SURVIVED) {
                // The failure may be certain though its words are not.
                text = "";
                ruling = confirmation.rule(trial, test.isolation(), text);
            }
            if (ruling.verdict() == Verdict.KILLED && !mutant.isArtifact(ruling.message())) {
                return Optional.of(Fate.KILLED.of(mutant, spelling, test.name(), text, ruling.message()));
            }
            doubt(
                    Fate.UNCONFIRMED,
                    spelling,
                    test,
                    ruling.verdict() == Verdict.SURVIVED
                            ? "It failed after other tests, and passed by itself. The failure was:\n" + failure.text()
                            : ruling.message());
            return Optional.empty();
        }
    }

    private void doubt(Fate fate, FileEdit spelling, Reach.Test test, String text) {
        doubts.putIfAbsent(fate, fate.of(mutant, spelling, test.name(), "", test.name() + ": " + text));
    }
}
