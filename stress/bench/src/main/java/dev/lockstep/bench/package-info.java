/** The benchmarks that {@code scripts/bench} runs. */
@NullMarked
package dev.lockstep.bench;

import org.jspecify.annotations.NullMarked;
