package dev.lockstep.harness.internal.driver;

/**
 * A reason why a search that found nothing is still no pass.
 *
 * @param actor whom it concerns, or empty
 * @param detail what was met, or empty
 */
public record Gap(Kind kind, String actor, String detail) {
    public enum Kind {
        /** An actor did something that no step describes. */
        UNMODELLED,
        /** Two actors met at something outside the root. */
        SHARED_OUTSIDE,
        /** The root holds something that the steps do not explain. */
        AUDIT,
        /** Two schedules that the reduction calls equivalent were not. */
        SPOT_CHECK,
        /** An actor touched no file under the root, so it may be reaching its files unobserved. */
        IDLE_ACTOR,
        /** The shell could not run an actor's command in any schedule. */
        NEVER_RAN,
        /** No actor succeeded in any schedule, or the one that is named only ever failed, whatever the others did. */
        VACUOUS,
        /** No search failed with one of its guards turned off, so the check may be unable to fail. */
        NO_GUARD_CAUGHT,
        TIME_BUDGET,
        SCHEDULE_BUDGET,
        /** One schedule took the whole time budget. */
        LONG_SCHEDULE,
        /** It was a replay, and no search. */
        ONE_SCHEDULE
    }

    public static Gap of(Kind kind) {
        return new Gap(kind, "", "");
    }

    public static Gap of(Kind kind, String detail) {
        return new Gap(kind, "", detail);
    }
}
