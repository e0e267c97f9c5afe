/** Trials of Java projects, on a warm compiler and warm JVMs. */
@NullMarked
package dev.lockstep.matrix.internal.jvm;

import org.jspecify.annotations.NullMarked;
