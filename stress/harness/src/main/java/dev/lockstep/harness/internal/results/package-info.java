/** The edge at which a search's typed result becomes words and files. */
@NullMarked
package dev.lockstep.harness.internal.results;

import org.jspecify.annotations.NullMarked;
