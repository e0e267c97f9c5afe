/** Checks that a project's tests notice when a guard is removed. */
@NullMarked
package dev.lockstep.matrix;

import org.jspecify.annotations.NullMarked;
