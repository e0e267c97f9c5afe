/** A worker JVM: it loads and runs one program after another. */
@NullMarked
package dev.lockstep.harness.internal.worker;

import org.jspecify.annotations.NullMarked;
