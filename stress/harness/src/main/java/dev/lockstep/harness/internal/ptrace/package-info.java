/** The native driver: steps any program on Linux x86-64 by tracing the process tree that it starts. */
@NullMarked
package dev.lockstep.harness.internal.ptrace;

import org.jspecify.annotations.NullMarked;
