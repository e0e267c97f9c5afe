/** Turns trials into verdicts, and verdicts into reports. */
@NullMarked
package dev.lockstep.matrix.internal.judge;

import org.jspecify.annotations.NullMarked;
