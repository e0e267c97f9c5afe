/** Decides what each system call is: a step, nothing that another actor could notice, or a gap. */
@NullMarked
package dev.lockstep.harness.internal.ptrace.calls;

import org.jspecify.annotations.NullMarked;
