/** One run of one test against edited files, and the processes and workspace space that it needs. */
@NullMarked
package dev.lockstep.matrix.internal.trial;

import org.jspecify.annotations.NullMarked;
