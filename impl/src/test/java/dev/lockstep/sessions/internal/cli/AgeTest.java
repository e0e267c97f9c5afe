package dev.lockstep.sessions.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgeTest {
    @Property(tries = 200, seed = "1")
    void readsWholeDays(@ForAll @IntRange(max = 36_500) int days) {
        assertThat(Age.parse(days + "d")).isEqualTo(Duration.ofDays(days));
    }

    @Property(tries = 200, seed = "2", edgeCases = EdgeCasesMode.NONE)
    void addsUpTheUnitsOfAGoDuration(
            @ForAll @IntRange(max = 800_000) int hours,
            @ForAll @IntRange(max = 9) int tenths,
            @ForAll @IntRange(max = 999) int minutes,
            @ForAll @IntRange(max = 9999) int millis) {
        assertThat(Age.parse(minutes + "m" + hours + "." + tenths + "h" + millis + "ms"))
                .isEqualTo(Duration.ofHours(hours)
                        .plusMinutes(6L * tenths + minutes)
                        .plusMillis(millis));
    }

    @ParameterizedTest
    @CsvSource({"0,PT0S", ".5h,PT30M", "+2s,PT2S", "-48h,PT-48H", "1us1µs1ns,PT0.000002001S"})
    void readsGosOddSpellings(String text, Duration expected) {
        assertThat(Age.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "30",
                "d",
                "1.5d",
                "-3d",
                "1d12h",
                "30 d",
                "1w",
                ".h",
                "36501d",
                "876001h",
                "99999999999999999999d"
            })
    void refusesAnythingElseByName(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Age.parse(text)).withMessageContaining(text);
    }
}
