/** Linux on x86-64 as the driver calls it: numbers, registers, raw names and seccomp filters. */
@NullMarked
package dev.lockstep.harness.internal.ptrace.kernel;

import org.jspecify.annotations.NullMarked;
