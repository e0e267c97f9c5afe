/** The prune of Zero's store. Not part of the public API. */
@NullMarked
package dev.lockstep.sessions.internal.prune;

import org.jspecify.annotations.NullMarked;
