/** Runs real processes one file operation at a time, in an order that a test scripts or a search chooses. */
@NullMarked
package dev.lockstep.harness;

import org.jspecify.annotations.NullMarked;
