/** Hooks in a worker's JDK, which notice I/O that goes around the stepped file system. */
@NullMarked
package dev.lockstep.harness.internal.agent;

import org.jspecify.annotations.NullMarked;
