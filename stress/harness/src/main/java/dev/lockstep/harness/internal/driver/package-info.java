/** What a driver owes the harness. Drivers own processes, and know nothing of strategies or of dependence. */
@NullMarked
package dev.lockstep.harness.internal.driver;

import org.jspecify.annotations.NullMarked;
