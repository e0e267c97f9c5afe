package dev.lockstep.harness.internal.results;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.explore.Bound;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.trace.Remark;
import dev.lockstep.internal.Shard;
import dev.lockstep.internal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Puts a search's result into words. */
public final class Wording {
    private Wording() {}

    public static String of(Gap gap) {
        String actor = gap.actor();
        return switch (gap.kind()) {
            case UNMODELLED -> "not modelled: " + (actor.isEmpty() ? "" : actor + ": ") + gap.detail();
            case SHARED_OUTSIDE -> "not modelled: " + gap.detail() + " outside the root";
            case AUDIT -> "no step explains the root: " + gap.detail();
            case SPOT_CHECK -> "the reduction is wrong here, as it takes two schedules for the same: " + gap.detail();
            case IDLE_ACTOR -> actor + " was never seen to touch a file under the root";
            case NEVER_RAN -> "actor " + actor + " could not run its command: " + gap.detail();
            case VACUOUS ->
                actor.isEmpty()
                        ? "no actor succeeded in any schedule, so nothing was raced"
                        : actor + " failed in every schedule, changed no file and met no other actor: " + gap.detail();
            case NO_GUARD_CAUGHT -> "no guard was caught, so the check may be unable to fail";
            case TIME_BUDGET -> "the time budget ran out";
            case SCHEDULE_BUDGET -> "the schedule budget ran out";
            case LONG_SCHEDULE -> "one schedule took most of the time budget, and " + actor + " was at " + gap.detail();
            case ONE_SCHEDULE -> "only one schedule was replayed";
        };
    }

    public static List<String> gaps(Summary summary) {
        return summary.gaps().stream().map(Wording::of).toList();
    }

    public static String bound(Summary summary) {
        return summary.bounds().stream().map(Wording::of).collect(Collectors.joining(", "));
    }

    private static String of(Bound bound) {
        if (bound instanceof Bound.Preemptions preemptions) {
            return count(preemptions.most(), "preemption");
        } else if (bound instanceof Bound.Part part) {
            return only(part.shard());
        } else if (bound instanceof Bound.Sampled sampled) {
            return "random with seed " + sampled.seed();
        } else if (bound instanceof Bound.Kills kills) {
            return (kills.modelled() ? "modelled kill of " : "kill of ") + kills.actor() + " at each step";
        } else if (bound instanceof Bound.Errors errors) {
            return errors.errors().stream().map(IoError::name).collect(Collectors.joining("/")) + " in "
                    + errors.actor() + " at each step";
        } else if (bound instanceof Bound.PowerCuts cuts) {
            return key(cuts.model()) + " power cuts in " + count(cuts.states(), "state")
                    + ": no, one, all but one or every unsynced operation lost, or a write torn";
        } else if (bound instanceof Bound.StatesOfEach each) {
            return "each-step invariants met every state of each " + each.glob()
                    + each.ignoring().stream().map(glob -> " without " + glob).collect(Collectors.joining())
                    + " but not of the whole root";
        } else if (bound instanceof Bound.Stalls stalls) {
            return stalls.longest().isZero()
                    ? "no stalls"
                    : "stalls up to " + Remark.words(stalls.longest().toNanos());
        } else if (bound instanceof Bound.Granularity granularity) {
            return switch (granularity.of()) {
                case DISTINCT_TIMES -> "no ties between file times";
                case STEP_ORDER -> "end invariants did not see every order of the steps";
                case MAPS -> "maps at system-call granularity";
                case REAL_TIME -> "JVM actors in real time, with no stalls";
                case WARM_CACHES -> "libraries' caches filled by an earlier schedule";
                case LIBRARY_HOOKS -> "libraries' shutdown hooks run after one schedule only";
                case FIXED_IDS -> "fixed process ids";
                case LONG_LOOPS -> "retry loops taken to count to no more than 1000";
                default -> "threads at file-operation granularity";
            };
        } else if (bound instanceof Bound.Known known) {
            return "known finding \"" + known.text() + "\" "
                    + (known.times() == 0 ? "never met" : "met " + count(known.times(), "time"));
        } else if (bound instanceof Bound.WentOn wentOn) {
            return wentOn.actor() + " went on after \"" + wentOn.complaint() + "\"";
        } else if (bound instanceof Bound.Replayed replayed) {
            return replayed.modelledKill() ? "replay with a modelled kill" : "replay";
        }
        return bound instanceof Bound.SomeStates
                ? "each-step invariants did not meet every state"
                : "file times and listing order varied in pairs but not in every combination";
    }

    public static Optional<Finding> finding(Summary summary) {
        return Optional.ofNullable(summary.finding())
                .map(finding -> summary.repeats()
                        ? finding
                        : new Finding(
                                finding.kind(),
                                finding.message()
                                        + "\nThe same schedule did not fail this way again: an actor or an invariant is nondeterministic.",
                                finding.trace()));
    }

    /** One line on what a search with no finding has covered. */
    public static String coverage(Summary summary) {
        return summary.plan().name() + ": no finding in " + count(summary.schedules(), "schedule") + ", "
                + (summary.exhausted() ? "exhausted" : "NOT exhausted: " + String.join("; ", gaps(summary)))
                + (summary.bounds().isEmpty() ? "" : " (" + bound(summary) + ")");
    }

    /** The same, and a line on how each actor ended. */
    public static String pass(Summary summary) {
        return summary.endings().entrySet().stream()
                .map(actor -> actor.getValue().entrySet().stream()
                        .map(way -> way.getKey() + " in " + way.getValue())
                        .collect(Collectors.joining(", ", "\n  " + actor.getKey() + ": ", "")))
                .collect(Collectors.joining("", coverage(summary), ""));
    }

    /** What a search has covered if only its time ran out, and what to try next, in the given words for a bound and for more time. */
    public static Optional<String> advice(Summary summary, IntFunction<String> bounded, String longer) {
        if (summary.finding() != null
                || !summary.gaps().equals(List.of(Gap.of(Gap.Kind.TIME_BUDGET)))
                || summary.plan().search().seed() != null) {
            return Optional.empty();
        }
        int asked = summary.plan().search().preemptions();
        int finished = summary.finishedPreemptions();
        if (asked != Plan.Search.UNBOUNDED) {
            return Optional.of("Try " + (asked > 0 ? bounded.apply(asked - 1) + ", or " : "") + longer + ".");
        }
        return Optional.of((finished < 0
                        ? "No preemption bound was finished."
                        : "Every schedule with at most " + count(finished, "preemption")
                                + " was covered, and none failed.")
                + " Try " + bounded.apply(finished + 1) + ", which gives that bound all the time, or " + longer + ".");
    }

    public static Progress progress(String name, Consumer<String> lines) {
        return new Progress() {
            @Override
            public void searching(long schedules, Duration elapsed, boolean withFaults) {
                lines.accept(name + ": " + count(schedules, "schedule") + " in " + elapsed.toSeconds() + " s"
                        + (withFaults ? ", now with faults" : ""));
            }

            @Override
            public void weakening(Guard guard, int number, int count) {
                lines.accept(name + ": guard " + number + " of " + count + ", without "
                        + Terminal.oneLine(guard.toString()));
            }

            @Override
            public void alone(String reason) {
                lines.accept(name + ": one job at a time, since " + reason);
            }

            @Override
            public void tracing(String reason) {
                lines.accept(name + ": starting again under the native driver, since " + reason);
            }

            @Override
            public void met(Gap gap) {
                lines.accept(name + ": cannot pass: " + of(gap));
            }
        };
    }

    public static String only(Shard shard) {
        return "only shard " + shard.label();
    }

    public static String preemptions(int bound) {
        return count(bound, "preemption");
    }

    /** A constant as a result file spells it. */
    public static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
