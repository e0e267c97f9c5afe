/** Answers the calls about time and chance, so that a schedule runs the same each time and a sleep costs nothing. */
@NullMarked
package dev.lockstep.harness.internal.ptrace.time;

import org.jspecify.annotations.NullMarked;
