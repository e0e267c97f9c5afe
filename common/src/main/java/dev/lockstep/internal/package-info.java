/** Plumbing that the harness, the matrix and the report share. Not a public API. */
@NullMarked
package dev.lockstep.internal;

import org.jspecify.annotations.NullMarked;
