package dev.lockstep.matrix.internal.propose;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.report.RowResult;
import java.util.List;
import java.util.Locale;

/** What became of a proposed mutant. */
enum Fate {
    KILLED(""),
    COVERED(""),
    ACCEPTED(""),
    /** It is no program, or breaks for a reason of its own, so it says nothing about the tests. */
    UNVIABLE(""),
    SURVIVED("The guard is either needless or untested. Delete it, give it a test, or accept the mutant:"),
    TIMEOUT("Make the test fail instead of hanging, or accept the mutant:"),
    UNCONFIRMED("The failure may not be the mutant's doing. Make the test fail every time, or accept the mutant:");

    private final String advice;

    Fate(String advice) {
        this.advice = advice;
    }

    RowResult of(Mutant mutant, FileEdit spelling, String test, String failsWith, String message) {
        // A JSON string is a TOML string too.
        String accepting = advice.isEmpty()
                ? ""
                : advice + "\n[[propose.accept]]\nfile = " + TextNode.valueOf(mutant.path()) + "\nmutants = ["
                        + TextNode.valueOf(mutant.name()) + "]\nreason = \"\"";
        return new RowResult(
                mutant.id(),
                mutant.name(),
                test,
                name().toLowerCase(Locale.ROOT),
                Judge.shortened(message),
                accepting,
                failsWith,
                "",
                DiffWriter.of(List.of(spelling)));
    }
}
