/** The user's settings. Not part of the public API. */
@NullMarked
package dev.lockstep.sessions.internal.config;

import org.jspecify.annotations.NullMarked;
