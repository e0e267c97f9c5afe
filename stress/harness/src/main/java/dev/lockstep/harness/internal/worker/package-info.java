/** The JVM driver's side in a worker: it runs programs, and asks the harness before each step. */
@NullMarked
package dev.lockstep.harness.internal.worker;

import org.jspecify.annotations.NullMarked;
