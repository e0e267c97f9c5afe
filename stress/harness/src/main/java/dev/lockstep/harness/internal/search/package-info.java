/** Strategies, which choose who moves. They know steps, never processes. */
@NullMarked
package dev.lockstep.harness.internal.search;

import org.jspecify.annotations.NullMarked;
