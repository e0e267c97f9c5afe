package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ways in which one actor's call shows to another, beside the bytes and the names. */
@Tag("stress")
class SideEffectsTest extends RaceFixture {
    @Test
    void aFileThatAnotherMakesAProgramIsBusyUntilItIsClosed() throws IOException {
        assertThat(finds(race(
                        "",
                        "! grep busy $O/b.stderr",
                        "echo '#!/bin/sh' > $R/tool",
                        "if test -s $R/tool; then chmod +x $R/tool; $R/tool; fi")))
                .contains("ETXTBSY", "@closes");
    }

    @Test
    void followingALinkRacesWithALookAtItsAccessTime() throws IOException {
        String setup = "cd $R; : > f; ln -s f link; touch -h -a -d '2 days ago' link";
        String look = "stat -c %X $R/link";
        String padding = "for n in 1 2 3 4 5 6 7 8; do : > $R/$$-$n; done; ";

        finds(race(
                setup,
                "test $(uniq $O/a.stdout | wc -l) = 1",
                look + "; " + look,
                padding + "<open link>; " + padding.replace("-$n", "+$n")));
    }

    @Test
    void aLookAtTheFreeSpaceRacesWithLargeFilesOnly() throws IOException {
        String setup = "mkdir $R/d";

        assertThat(passes(race(setup, "true", "<room .>", "fallocate -l 2M $R/d/f; rm $R/d/f")))
                .contains("in 3 schedules");
        assertThat(passes(race(setup, "true", "<room .>", "fallocate -l 2K $R/d/f; rm $R/d/f")))
                .contains("in 1 schedule,");
    }

    @Test
    void overwritingPagesThatAnotherHasSplicedIsAGap() throws IOException {
        String setup = "echo old > $R/f";

        assertThat(hasAGap(race(setup, "true", "<open f, into-pipe>", "echo new 1<> $R/f")))
                .contains("spliced it");
        passes(race(setup, "true", "<open f, into-pipe>", "echo more >> $R/f; echo new > $R/f"));
    }

    @Test
    void aPassSaysThatTimesNeverTieIfSomeoneCouldTell() throws IOException {
        assertThat(passes(race("", "test $R/x -nt $R/y || test $R/y -nt $R/x", "<create x>", "<create y>")))
                .contains("no ties between file times");
        assertThat(passes(race("", "true", "<create x>", "<create y>"))).doesNotContain("ties");
    }
}
