/** The JVM driver's side in the test's process: a pool of worker JVMs, and the programs sent to them. */
@NullMarked
package dev.lockstep.harness.internal.jvm;

import org.jspecify.annotations.NullMarked;
