package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DocumentedMutationsTest {
    @Test
    void eachOfThe44HasARow() {
        Map<String, Integer> lastNumbers =
                Map.of("P", 12, "C", 3, "K", 2, "F", 4, "L", 1, "E", 1, "R", 5, "N", 2, "A", 8, "D", 6);
        List<String> ids = lastNumbers.keySet().stream()
                .flatMap(letter ->
                        IntStream.rangeClosed(1, lastNumbers.get(letter)).mapToObj(number -> letter + number))
                .toList();

        assertThat(ids)
                .hasSize(44)
                .filteredOn(id -> !Files.isRegularFile(Path.of("../../fault-matrix/mutations", id + ".patch")))
                .as("documented mutations with no row")
                .isEmpty();
    }
}
