/** The last step of the gate: one verdict from all that the other modules left. */
@NullMarked
package dev.lockstep.gate;

import org.jspecify.annotations.NullMarked;
