/** Renders Lockstep's result files as one page. */
@NullMarked
package dev.lockstep.report;

import org.jspecify.annotations.NullMarked;
