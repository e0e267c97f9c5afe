/** A file system that passes each call on to the default one, as a step. */
@NullMarked
package dev.lockstep.harness.internal.nio;

import org.jspecify.annotations.NullMarked;
