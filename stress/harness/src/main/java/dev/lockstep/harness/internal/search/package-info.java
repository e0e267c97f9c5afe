/** Strategies, which choose who moves. They know steps, never processes. A set of actors is the bits of an int. */
@NullMarked
package dev.lockstep.harness.internal.search;

import org.jspecify.annotations.NullMarked;
