package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.trace.Clash;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets a search go on after a finding that is known, or after any if it is to keep going. Two findings are the same if
 * their messages begin alike and their races are at the same file, whatever the numbers in either.
 */
final class Findings {
    private static final int MOST = 20;

    private final Plan.Triage triage;
    private final Runner runner;
    private final Map<Key, Attempt> distinct = new LinkedHashMap<>();
    private final Map<String, Long> known = new LinkedHashMap<>();

    /** The file is empty if no one race explains the failure. */
    private record Key(String message, String file) {}

    Findings(Plan.Triage triage, Runner runner) {
        this.triage = triage;
        this.runner = runner;
        triage.known().forEach(text -> known.put(text, 0L));
    }

    static boolean isTheProgramsFault(Attempt attempt) {
        Trouble trouble = attempt.trouble();
        return trouble != null && (trouble.kind() == Finding.Kind.VIOLATION || trouble.kind() == Finding.Kind.DEADLOCK);
    }

    /** Returns whether the search may go on. */
    boolean absorbs(Attempt failed) {
        if (!isTheProgramsFault(failed) || (!triage.keepsGoing() && known.isEmpty())) {
            return false;
        }
        Optional<String> match = knownIn(messageOf(failed));
        Clash clash = match.isPresent() ? null : Blame.find(runner, failed);
        match = clash == null ? match : knownIn(clash.withoutNumbers());
        match.ifPresent(text -> known.merge(text, 1L, Long::sum));
        if (match.isEmpty() && triage.keepsGoing() && distinct.size() < MOST) {
            distinct.putIfAbsent(keyOf(failed, clash), failed);
            return true;
        }
        return match.isPresent();
    }

    private Optional<String> knownIn(String text) {
        return known.keySet().stream().filter(text::contains).findFirst();
    }

    private static String messageOf(Attempt failed) {
        return requireNonNull(failed.finding()).message();
    }

    private static Key keyOf(Attempt failed, @Nullable Clash clash) {
        return new Key(
                withoutNumbers(messageOf(failed).lines().findFirst().orElse("")),
                clash == null ? "" : withoutNumbers(clash.file()));
    }

    private static String withoutNumbers(String text) {
        return text.replaceAll("[0-9]+", "");
    }

    /** Shrinks each, and the one that ended the search if any did. One that no race explains is taken for a mixture of those with its message. */
    List<Shrinker.Result> shrunk(@Nullable Attempt last) {
        List<Shrinker.Result> results = new ArrayList<>();
        distinct.forEach((key, failed) -> {
            boolean isMixture = key.file().isEmpty()
                    && distinct.keySet().stream()
                            .anyMatch(other ->
                                    !other.equals(key) && other.message().equals(key.message()));
            if (!isMixture) {
                results.add(Shrinker.shrink(
                        runner,
                        failed,
                        simpler -> keyOf(simpler, Blame.find(runner, simpler)).equals(key) && isNew(simpler)));
            }
        });
        if (last != null) {
            results.add(Shrinker.shrink(runner, last, this::isNew));
        }
        return results;
    }

    private boolean isNew(Attempt failed) {
        Clash clash = known.isEmpty() ? null : Blame.find(runner, failed);
        return knownIn(messageOf(failed)).isEmpty()
                && (clash == null || knownIn(clash.withoutNumbers()).isEmpty());
    }

    List<Bound> bounds() {
        return known.entrySet().stream()
                .<Bound>map(each -> new Bound.Known(each.getKey(), each.getValue()))
                .toList();
    }
}
