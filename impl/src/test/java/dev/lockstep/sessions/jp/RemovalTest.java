package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.hold;
import static dev.lockstep.sessions.fixtures.JpFiles.lockFile;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class RemovalTest extends InAWorkspace {
    @Test
    void aDryRunChangesNothingAndReportsWhatARealRunDoes() throws IOException {
        expired(local, "1");
        expired(user, "1");
        expired(user, "2");
        expired(user, ".pruning-3");
        JpFiles.conversation(user, ".aside-4", "null");
        write(lockFile(local, 2), "");
        Map<String, String> before = new StoreFiles(home).contents();

        PruneReport dry = files.prune(FileLocks.system(), PruneMode.DRY_RUN);

        assertThat(new StoreFiles(home).contents())
                .as("the stores after a dry run")
                .isEqualTo(before);
        assertThat(dry.removed()).hasSize(2).isEqualTo(files.prune().removed());
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkInsideAConversationGoesAndItsTargetStays() throws IOException {
        Path outside = write(home.resolve("documents/thesis.txt"), "years of work");
        Path folder = expired(local, "1");
        Files.createSymbolicLink(folder.resolve("attachments"), outside.getParent());

        files.prune();

        assertThat(folder.getParent()).isEmptyDirectory();
        assertThat(outside).hasContent("years of work");
    }

    @Test
    void finishesWhatAKilledPruneLeft() throws IOException {
        Path remains = write(user.resolve("conversations/.pruning-1/events.json"), "[]")
                .getParent();

        PruneReport report = files.prune();

        assertThat(remains).as("what a killed prune left").doesNotExist();
        assertThat(report.warnings()).singleElement().asString().contains("half removed");
    }

    @Test
    void leavesWhatALivePruneHasSetAside() throws IOException {
        Path remains = expired(user, ".pruning-1");

        try (LockFile otherPrune = hold(user, 1)) {
            files.prune();
        }

        assertThat(remains).as("what another prune has set aside").exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a rename onto a file may succeed")
    void whenOneCopyCannotGoBothStayAndTheRestAreHandled() throws IOException {
        List<Path> copies = List.of(expired(local, "1"), expired(user, "1"));
        write(user.resolve("conversations/.pruning-1"), "in the way");
        expired(user, "2");

        PruneReport report = files.prune();

        assertThat(copies).as("both copies after a failed removal").allMatch(Files::exists);
        assertThat(report.failed()).extracting(Entry::sessionId).containsExactly("1");
        assertThat(report.removed()).extracting(Entry::sessionId).containsExactly("2");
    }

    @Test
    void whatAKilledPruneOnlyHidIsPutBackAndJudgedAgain() throws IOException {
        JpFiles.conversation(user, ".aside-1", "null");
        expired(user, ".aside-2");

        PruneReport report = files.prune();

        assertThat(new StoreFiles(user.resolve("conversations")).names())
                .as("conversations that a killed prune hid")
                .containsExactly("1");
        assertThat(report.removed()).extracting(Entry::sessionId).containsExactly("2");
    }

    @Test
    void aHiddenCopyStaysIfJpHasWrittenTheConversationAnew() throws IOException {
        Path hidden = expired(user, ".aside-1");
        JpFiles.conversation(user, "1-notes", "null");

        PruneReport report = files.prune();

        assertThat(hidden).as("a hidden copy beside a new one").exists();
        assertThat(report.warnings()).singleElement().asString().contains(".aside-1 alone");
    }
}
