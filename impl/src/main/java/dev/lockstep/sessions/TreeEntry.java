package dev.lockstep.sessions;

/**
 * One line of a session tree.
 *
 * @param session the session
 * @param depth 0 for the session that was asked for, 1 for its children, and so on
 */
public record TreeEntry(Session session, int depth) {}
