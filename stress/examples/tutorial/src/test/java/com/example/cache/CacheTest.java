package com.example.cache;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lockstep.harness.Exploration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CacheTest {
    private static final Instant CUTOFF = Instant.parse("2020-01-01T00:00:00Z");

    @Test
    void aSweepKeepsAFreshEntry() {
        Exploration.named("put against sweep")
                .setup(root -> {
                    Path entry = Files.writeString(root.resolve("logo.entry"), "old");
                    Files.setLastModifiedTime(entry, FileTime.from(CUTOFF.minusSeconds(60)));
                })
                .actor("put", context -> {
                    new Cache(context.root()).put("logo", "new");
                })
                .actor("sweep", context -> {
                    new Cache(context.root()).sweep(CUTOFF);
                })
                .atEnd("a fresh entry is kept", state -> {
                    assertEquals(Optional.of("new"), new Cache(state.root()).get("logo"));
                })
                .verify();
    }
}
