package dev.lockstep.harness.internal.footprint;

/**
 * A trace that a step leaves of when it ran: a file's time, or a place in a listing or the notes. Two steps that do not
 * conflict still give their order away to whoever sees both marks.
 *
 * @param step its index in the schedule
 * @param name is the same for the same mark in other schedules
 * @param subject the times or the listing that it belongs to, which a search can decide to watch
 * @param scale conflicts with that of each mark which it can be compared with
 */
public record Mark(int step, int actor, long name, long subject, Footprint scale) {}
