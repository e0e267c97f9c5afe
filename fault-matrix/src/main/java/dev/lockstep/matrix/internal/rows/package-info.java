/** Rows: reading, applying and writing their patches. */
@NullMarked
package dev.lockstep.matrix.internal.rows;

import org.jspecify.annotations.NullMarked;
