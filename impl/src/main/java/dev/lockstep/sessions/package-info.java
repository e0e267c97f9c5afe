/** A session store that shares its files and locks with the coding agent Zero. */
@NullMarked
package dev.lockstep.sessions;

import org.jspecify.annotations.NullMarked;
