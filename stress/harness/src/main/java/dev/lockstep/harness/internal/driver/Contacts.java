package dev.lockstep.harness.internal.driver;

import java.util.Set;

/**
 * The ways besides watched files in which the strands of one actor have met during a stretch. A name means the same in
 * each run. Two stretches have an order if one has heard by a way that the other has told by.
 */
public record Contacts(Set<String> heard, Set<String> told) {
    public static final Contacts NONE = new Contacts(Set.of(), Set.of());
}
