package dev.lockstep.samples;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Procedure;
import dev.lockstep.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A sweep that reads the active set and then lists the directory. An entry that is registered and made between the two
 * is listed but not in the set. The fix is to list first: whatever is listed was registered before it was made.
 */
class Sample4StaleActiveSetTest {
    private static final Program<Path> OWNER = context -> {
        Files.createFile(context.root().resolve("active/job"));
        return Files.createFile(context.root().resolve("data/job"));
    };

    private static Procedure sweep(boolean listsFirst) {
        return context -> {
            Path data = context.root().resolve("data");
            List<String> early = listsFirst ? names(data) : null;
            List<String> active = names(context.root().resolve("active"));
            for (String name : listsFirst ? early : names(data)) {
                if (!active.contains(name)) {
                    Files.delete(data.resolve(name));
                }
            }
        };
    }

    private static List<String> names(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    private static Exploration exploration(boolean listsFirst) {
        return Exploration.named("stale active set")
                .setup(root -> {
                    Files.createDirectory(root.resolve("active"));
                    Files.createFile(Files.createDirectory(root.resolve("data")).resolve("abandoned"));
                })
                .actor("owner", OWNER)
                .actor("sweep", sweep(listsFirst))
                .atEnd("exactly the active entries stay", state -> {
                    List<String> left = names(state.root().resolve("data"));
                    if (!left.equals(List.of("job"))) {
                        throw new AssertionError("data holds " + left);
                    }
                });
    }

    @Test
    void anActiveEntryIsDeleted() {
        Golden.assertMatches("stale-active-set.txt", exploration(false).run());
    }

    @Test
    void listingFirstFixesIt() {
        exploration(true).verify();
    }
}
