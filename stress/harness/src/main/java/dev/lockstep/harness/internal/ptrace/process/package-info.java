/** A traced tree of processes, and what the driver keeps for each: its tasks and their descriptors. */
@NullMarked
package dev.lockstep.harness.internal.ptrace.process;

import org.jspecify.annotations.NullMarked;
