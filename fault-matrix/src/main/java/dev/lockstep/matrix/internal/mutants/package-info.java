/** Makes the mutants that matter to storage code, from attributed syntax trees. */
@NullMarked
package dev.lockstep.matrix.internal.mutants;

import org.jspecify.annotations.NullMarked;
