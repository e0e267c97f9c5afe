package dev.lockstep.harness;

/**
 * Text that an actor added with {@link Context#note}.
 *
 * @param actor who added it
 * @param text what it says
 * @param afterStep how many steps, of all actors, had been taken by then
 */
public record Note(String actor, String text, int afterStep) {}
