/** Copies of a project, in which tests can do no harm to the user's files. */
@NullMarked
package dev.lockstep.matrix.internal.copy;

import org.jspecify.annotations.NullMarked;
