package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.session;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActiveConversationsTest extends InAWorkspace {
    @Test
    void eachSessionProtectsItsFirstEntryThatExists() throws IOException {
        expired(local, "2");
        expired(local, "3");
        expired(user, "4");
        session(user, "one", 1, 2, 3);
        session(user, "two", 4, 3);
        session(user, "new");

        PruneReport report = files.prune();

        assertThat(report.kept())
                .as("the active conversations")
                .extracting(Entry::sessionId)
                .containsExactly("2", "4");
        assertThat(report.removed()).extracting(Entry::sessionId).containsExactly("3");
    }

    @Test
    void anArchivedEntryEndsTheWalk() throws IOException {
        expired(local, ".archive/1-done");
        Path earlier = expired(user, "2");
        session(user, "one", 1, 2);

        files.prune();

        assertThat(earlier).as("the entry after an archived one").doesNotExist();
    }

    @Test
    void oneUnreadableSessionStopsEveryRemoval() throws IOException {
        Path folder = expired(local, "1");
        for (String text : List.of("", "{\"history\":[{\"id\"", "{}", "{\"history\":[1]}", "{\"history\":[{}]}")) {
            write(user.resolve("sessions/one.json"), text);

            PruneReport report = files.prune();

            assertThat(folder).as("a conversation beside an unreadable session").exists();
            assertThat(report.failed())
                    .singleElement()
                    .extracting(Entry::reason)
                    .asString()
                    .contains("one.json");
        }
    }

    @Test
    void readsASessionHoweverItWasSaved() throws IOException {
        expired(local, "1");
        write(user.resolve("sessions/one.json"), "\uFEFF{\r\n\"History\": [{\"id\": 2.0}, {\"ID\": \"jp-c1\"}]}\r\n");
        write(user.resolve("sessions/._one.json"), "\0");
        write(user.resolve("sessions/.DS_Store"), "\0");

        assertKept(files.prune(), "active in a jp session");
    }

    @Test
    void aConversationActivatedAfterTheScanStays() throws IOException {
        Path folder = expired(local, "1");

        PruneReport report = pruneInterruptedBy((path, kind) -> session(user, "one", 1));

        assertThat(folder).as("a conversation activated after the scan").exists();
        assertKept(report, "active in a jp session");
    }

    @Test
    void aSessionThatBreaksAfterTheScanStopsTheRemoval() throws IOException {
        Path folder = expired(local, "1");

        PruneReport report = pruneInterruptedBy((path, kind) -> write(user.resolve("sessions/one.json"), ""));

        assertThat(folder).exists();
        assertThat(report.failed()).hasSize(1);
    }
}
