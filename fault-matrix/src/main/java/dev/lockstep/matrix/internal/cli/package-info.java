/** The fault-matrix command. */
@NullMarked
package dev.lockstep.matrix.internal.cli;

import org.jspecify.annotations.NullMarked;
