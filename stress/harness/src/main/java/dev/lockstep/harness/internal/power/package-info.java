/** What a disk can hold after a power cut. It knows changes and syncs, and no actor or search. */
@NullMarked
package dev.lockstep.harness.internal.power;

import org.jspecify.annotations.NullMarked;
