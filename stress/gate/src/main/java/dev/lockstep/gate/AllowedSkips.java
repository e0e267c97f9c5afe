package dev.lockstep.gate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The tests that may be skipped without failing the gate. They are still reported. */
record AllowedSkips(List<String> names, boolean sharded) {
    static AllowedSkips read(Path file, boolean sharded) throws IOException {
        String text = Files.exists(file) ? Files.readString(file).replace("\uFEFF", "") : "";
        return new AllowedSkips(
                text.lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                        .toList(),
                sharded);
    }

    /** {@code test} is a class, or Class#method with whatever Surefire adds for its parameters. */
    boolean allows(String test, String reason) {
        return (sharded && reason.contains("another shard"))
                || names.stream().anyMatch(name -> test.matches(Pattern.quote(name) + "(?s)([#$({\\[].*)?"));
    }
}
