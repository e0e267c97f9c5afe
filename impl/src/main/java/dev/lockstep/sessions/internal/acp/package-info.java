/** The Agent Client Protocol, version 1, as JSON-RPC with one message a line. */
@NullMarked
package dev.lockstep.sessions.internal.acp;

import org.jspecify.annotations.NullMarked;
