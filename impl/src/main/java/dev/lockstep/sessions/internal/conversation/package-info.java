/** What the three front ends share: picking a session, reading lines, and recording messages. */
@NullMarked
package dev.lockstep.sessions.internal.conversation;

import org.jspecify.annotations.NullMarked;
