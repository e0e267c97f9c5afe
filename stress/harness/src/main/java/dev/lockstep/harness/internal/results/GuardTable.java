package dev.lockstep.harness.internal.results;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.GuardResult;
import dev.lockstep.harness.internal.explore.Guarded;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.internal.Terminal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Says what became of a search's guards. */
public final class GuardTable {
    private GuardTable() {}

    public static List<GuardResult> results(Summary summary) {
        return summary.guards().stream().map(GuardTable::result).toList();
    }

    private static GuardResult result(Guarded tried) {
        String name = tried.guard() + ", by " + String.join(" and ", tried.actors())
                + (tried.programs().isEmpty() ? "" : " (" + String.join(", ", tried.programs()) + ")");
        Optional<Finding> finding = Wording.finding(tried.without());
        if (tried.isCaught()) {
            return new GuardResult(name, GuardResult.Verdict.CAUGHT, finding, "");
        }
        if (tried.isNotCaught()) {
            return new GuardResult(name, GuardResult.Verdict.NOT_CAUGHT, Optional.empty(), "");
        }
        String reason = finding.map(found ->
                        (tried.wasMet() ? "" : "a schedule failed before it came to the guard: ") + found.message())
                .orElse(
                        tried.without().exhausted()
                                ? "the search never came to it again"
                                : String.join("; ", Wording.gaps(tried.without())));
        return new GuardResult(name, GuardResult.Verdict.UNDECIDED, Optional.empty(), reason);
    }

    /** Is empty unless the guards were asked for. The function says how to replay a schedule. */
    public static String text(Summary summary, UnaryOperator<String> replay) {
        if (!summary.plan().search().weakens()) {
            return "";
        }
        List<GuardResult> guards = results(summary);
        if (guards.isEmpty()) {
            return summary.exhausted()
                    ? "\nNo guard to turn off: no actor used a lock, O_EXCL or RENAME_NOREPLACE"
                            + (cutsPower(summary) ? ", or a sync." : ". Syncs count only with power loss.")
                    : "\nNo guard was turned off, since the search did not pass.";
        }
        var text = new StringBuilder("\n\nWith each guard turned off in turn:");
        for (GuardResult guard : guards) {
            text.append(String.format("\n%-11s %s", words(guard.verdict()), Terminal.oneLine(guard.guard())));
            Stream.concat(
                            guard.reason().lines().limit(1),
                            guard.finding().stream()
                                    .flatMap(found -> Stream.concat(
                                            found.message().lines().limit(1),
                                            Stream.of("Replay: " + replay.apply(found.schedule())))))
                    .forEach(line -> text.append("\n            ").append(line));
        }
        if (guards.stream().anyMatch(guard -> guard.verdict() == GuardResult.Verdict.NOT_CAUGHT)) {
            text.append(
                    "\n\nA guard that is not caught is either needless or untested: within the search's bounds, nothing fails without it.");
        }
        return text.toString();
    }

    private static boolean cutsPower(Summary summary) {
        return summary.plan().search().dialect().powerLoss().isPresent();
    }

    private static String words(GuardResult.Verdict verdict) {
        return Wording.key(verdict).replace('_', ' ');
    }
}
