/** The {@code lockstep} command. */
@NullMarked
package dev.lockstep.harness.internal.cli;

import org.jspecify.annotations.NullMarked;
