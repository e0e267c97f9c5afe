package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.fixtures.Waits;
import java.io.IOException;
import java.nio.file.Path;

/** Races in which each actor that succeeds must have added one to the file {@code n}. */
abstract class Counting extends RaceFixture {
    private static final String ALL_COUNTED =
            "read n < $R/n; ok=0; for e in $O/*.exit; do read c < $e; [ $c != 0 ] || ok=$((ok + 1)); done; [ $n = $ok ]";

    Path counting(String... actors) throws IOException {
        return race("echo 0 > $R/n", ALL_COUNTED, actors);
    }

    /** Both actors obey these words of {@code waits.c}. */
    Path bothCounting(String words) throws IOException {
        return counting("exec " + Waits.command(words), "exec " + Waits.command(words));
    }

    static int schedulesOf(String pass) {
        return Integer.parseInt(pass.replaceFirst("(?s).*no finding in (\\d+) schedule.*", "$1"));
    }
}
