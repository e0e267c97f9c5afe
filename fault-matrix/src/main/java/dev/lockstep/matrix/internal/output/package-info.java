/** Reads what test runners print. */
@NullMarked
package dev.lockstep.matrix.internal.output;

import org.jspecify.annotations.NullMarked;
