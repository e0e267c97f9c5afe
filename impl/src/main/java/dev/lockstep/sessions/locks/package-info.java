/** Advisory file locks of the kind that Zero and jp take. */
@NullMarked
package dev.lockstep.sessions.locks;

import org.jspecify.annotations.NullMarked;
