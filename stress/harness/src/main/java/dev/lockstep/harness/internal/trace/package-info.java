/** The record of a run: as a table and as a schedule. */
@NullMarked
package dev.lockstep.harness.internal.trace;

import org.jspecify.annotations.NullMarked;
