package dev.lockstep.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.ExplorationResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Compares a finding, as a user reads it, with a file beside the samples. */
final class Golden {
    private Golden() {}

    static void assertMatches(String file, ExplorationResult result) {
        // Stack frames and line numbers move with each edit.
        String shown = result.toString().replaceAll("(?m)^    at .*\n", "").replaceAll("(?m)(\\.java):[0-9]+$", "$1");
        try (InputStream golden = Golden.class.getResourceAsStream(file)) {
            assertThat(shown).isEqualToNormalizingNewlines(new String(golden.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
