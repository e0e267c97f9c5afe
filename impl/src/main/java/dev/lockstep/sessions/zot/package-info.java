/** Deletes zot's transcripts whose working directory is gone. */
@NullMarked
package dev.lockstep.sessions.zot;

import org.jspecify.annotations.NullMarked;
