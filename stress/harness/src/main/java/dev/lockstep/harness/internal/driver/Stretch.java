package dev.lockstep.harness.internal.driver;

import java.util.Set;

/**
 * What an actor did between a step and its next stop, as far as that can matter to the search.
 *
 * @param detail tells steps apart that look alike, such as two reads at different places
 * @param timely whether it read a clock, or had a timer running
 * @param threadEnded whether the thread that took the step has ended
 * @param futile whether the step let timers run, and nothing came of that
 * @param lives the processes that ended or became another program
 * @param needs what a search must take up to cover what was seen
 */
public record Stretch(
        long detail,
        boolean timely,
        boolean threadEnded,
        boolean futile,
        Set<Long> lives,
        Contacts contacts,
        Set<Dialect.Option> needs) {
    public static final Stretch UNEVENTFUL = new Stretch(0, false, false, false, Set.of(), Contacts.NONE, Set.of());
}
