/** How a program in a worker asks the harness before each step, and the protocol that carries it. */
@NullMarked
package dev.lockstep.harness.internal.stepper;

import org.jspecify.annotations.NullMarked;
