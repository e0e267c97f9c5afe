/** The result files and the page, shared by Lockstep's own modules. Not a public API. */
@NullMarked
package dev.lockstep.report.internal;

import org.jspecify.annotations.NullMarked;
