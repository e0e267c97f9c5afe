/** Files and formats. Not part of the public API. */
@NullMarked
package dev.lockstep.sessions.internal.disk;

import org.jspecify.annotations.NullMarked;
