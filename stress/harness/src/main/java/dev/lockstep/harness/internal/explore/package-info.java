/** Runs a strategy's schedules on real actors, adds faults, and shrinks what fails. */
@NullMarked
package dev.lockstep.harness.internal.explore;

import org.jspecify.annotations.NullMarked;
