package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.internal.cli.Ran.lockstep;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RaceFileTest {
    @TempDir
    Path directory;

    private Path file(String text) throws IOException {
        return Files.writeString(directory.resolve("race.toml"), text);
    }

    @Test
    void readsAFileAsWindowsSavesIt() throws IOException {
        var race = RaceFile.read(file("\uFEFFCheck = '''\r\none\r\ntwo'''\r\n\r\n[ACTORS]\r\nz = 'x'\r\nA = 'y'\r\n"));

        assertThat(race.check()).isEqualTo("one\ntwo");
        assertThat(race.setup()).isEmpty();
        assertThat(race.actors()).containsExactly(entry("z", "x"), entry("A", "y"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                 | needs an [actors] table
            chek = 'true'                      | unknown key "chek"
            [actors]~a = 'true'~check = 'true' | check must come above [actors]
            [actors]~a = ['ls', '-l']          | actor a must be a shell command in quotes
            [actors]~a = ' '                   | actor a has no command
            [actors]~a = 'true'~b = sh x       | not valid TOML at line 3
            [actors]~a = 'true'~a = 'false'    | Duplicate key
            check = 'a'~CHECK = 'b'            | check is given twice
            """)
    void namesWhatIsWrongWithAFile(String text, String cause) throws IOException {
        Path file = file(text.replace('~', '\n'));

        assertThatThrownBy(() -> RaceFile.read(file)).isInstanceOf(Abort.class).hasMessageContaining(cause);
    }

    @Test
    void refusesInOneLineWhatItCannotRead() throws IOException {
        lockstep("explore", directory.resolve("missing.toml")).isRefused("missing.toml: no such file");
        lockstep("explore", Files.writeString(directory.resolve("wide.toml"), "[actors]", UTF_16))
                .isRefused("not UTF-8");
    }

    @Test
    void refusesInOneLineABadOption() {
        lockstep("explore", "race.toml", "--time", "soon").isRefused("'soon' is not a time");
        lockstep("replay", "race.toml").isRefused("--schedule");
    }

    @ParameterizedTest
    @CsvSource({"60s, PT1M", "60, PT1M", "1H30m, PT90M", "1.5 s, PT1.5S", "250ms, PT0.25S"})
    void readsATimeAsPeopleTypeIt(String typed, Duration meant) {
        assertThat(new Durations().convert(typed)).isEqualTo(meant);
    }
}
