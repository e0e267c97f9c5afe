/** The project under test: its configuration, its files and its history. */
@NullMarked
package dev.lockstep.matrix.internal.project;

import org.jspecify.annotations.NullMarked;
