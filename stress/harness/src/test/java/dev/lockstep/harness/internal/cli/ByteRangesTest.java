package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Waits;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stress")
class ByteRangesTest extends RaceFixture {
    @Test
    void locksOnOtherBytesCommute() throws IOException {
        assertThat(passes(race(": > $R/f", ALL_SUCCEED, "<edit f, try-byte 0>", "<edit f, try-byte 1>")))
                .contains("in 1 schedule,");
    }

    @Test
    void aLockOnAByteConflictsWithOneOnARangeAroundIt() throws IOException {
        assertThat(passes(race(": > $R/f", "true", "<edit f, try-byte 5>", Waits.command("open f, try-all"))))
                .contains("a: exit 0 in", "exit 1 in");
    }
}
