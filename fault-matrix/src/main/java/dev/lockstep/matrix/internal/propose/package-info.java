/** Finds the tests that reach each mutant, and gives it a verdict. */
@NullMarked
package dev.lockstep.matrix.internal.propose;

import org.jspecify.annotations.NullMarked;
