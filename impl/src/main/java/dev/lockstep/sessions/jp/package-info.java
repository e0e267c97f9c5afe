/** Removes jp's conversations that are past their expiry. */
@NullMarked
package dev.lockstep.sessions.jp;

import org.jspecify.annotations.NullMarked;
