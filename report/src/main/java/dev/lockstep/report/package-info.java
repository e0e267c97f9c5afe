/** Lockstep's results as records, the files that hold them, and the page that shows them. */
@NullMarked
package dev.lockstep.report;

import org.jspecify.annotations.NullMarked;
