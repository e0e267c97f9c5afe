/** One run of some actors over one directory, shared by scripts and searches. */
@NullMarked
package dev.lockstep.harness.internal.run;

import org.jspecify.annotations.NullMarked;
