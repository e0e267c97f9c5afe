/** Decides which steps affect each other, for every driver. */
@NullMarked
package dev.lockstep.harness.internal.footprint;

import org.jspecify.annotations.NullMarked;
