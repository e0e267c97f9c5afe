/** The {@code sessions} command. Not part of the public API. */
@NullMarked
package dev.lockstep.sessions.internal.cli;

import org.jspecify.annotations.NullMarked;
