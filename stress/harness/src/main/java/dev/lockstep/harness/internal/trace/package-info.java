/** The record of a run: as a table, as a schedule, and in the report's files. */
@NullMarked
package dev.lockstep.harness.internal.trace;

import org.jspecify.annotations.NullMarked;
