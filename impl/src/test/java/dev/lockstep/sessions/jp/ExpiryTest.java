package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.fixtures.JpFiles.FUTURE;
import static dev.lockstep.sessions.fixtures.JpFiles.PAST;
import static dev.lockstep.sessions.fixtures.JpFiles.conversation;
import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.metadata;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.fixtures.OddFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest extends InAWorkspace {
    @ParameterizedTest
    @CsvSource({
        "2026-01-01 00:00:00,            true",
        "2026-01-01 00:00:00.0,          true",
        "2026-01-01 00:00:00.000001,     false",
        "2025-12-31T23:59:59.999999999Z, true",
        "2026-01-01t01:00:00+01:00,      true",
        "2025-12-31T23:30:00-01:00,      false"
    })
    void aConversationGoesFromTheInstantOfItsExpiry(String expiry, boolean goes) throws IOException {
        Path folder = conversation(user, "17-notes", '"' + expiry + '"');

        PruneReport report = files.prune();

        assertThat(Files.notExists(folder)).isEqualTo(goes);
        assertThat(report.removed()).hasSize(goes ? 1 : 0);
        assertThat(report.kept()).isEmpty();
    }

    @Test
    void aConversationWithNoExpiryStays() throws IOException {
        Path withNull = conversation(local, "1", "null");
        Path without = write(local.resolve("conversations/2/metadata.json"), "{}");

        PruneReport report = files.prune();

        assertThat(List.of(withNull, without))
                .as("conversations with no expiry")
                .allMatch(Files::exists);
        assertThat(report.kept()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"01/02/2025\"",
                "\"2025-02-30 00:00:00\"",
                "\"\"",
                "0",
                "\"cut",
                PAST + ",\"EXPIRES_AT\":null",
                "null,\"expires_at\":" + PAST
            })
    void anExpiryThatCannotBeReadIsKeptAndReported(String expiry) throws IOException {
        conversation(local, "1", expiry);

        assertKept(files.prune(), "metadata.json: ");
    }

    @Test
    void readsFilesHoweverTheyWereSaved() throws IOException {
        String clean = metadata(PAST);
        write(user.resolve("conversations/1/metadata.json"), "\uFEFF" + clean.replace("\n", "\r\n"));
        write(user.resolve("conversations/2/metadata.json"), "\n" + clean.replace("expires_at", "Expires_At"));
        Files.writeString(expired(user, "3").resolve("metadata.json"), clean, StandardCharsets.UTF_16);
        write(local.resolve(".id"), "\uFEFFab12c \r\n\r\n");

        assertThat(files.prune().removed()).extracting(Entry::sessionId).containsExactly("1", "2", "3");
    }

    @Test
    void bothCopiesGo() throws IOException {
        expired(local, "17-old-title");
        expired(user, "17-new-title");

        assertThat(files.prune().removed()).extracting(Entry::sessionId).containsExactly("17");
        assertThat(List.of(local, user))
                .as("both stores after the removal")
                .allSatisfy(store -> assertThat(store.resolve("conversations")).isEmptyDirectory());
    }

    @Test
    void bothCopiesMustHaveExpired() throws IOException {
        List<Path> copies = List.of(expired(local, "17"), conversation(user, "17", FUTURE));

        PruneReport report = files.prune();

        assertThat(copies).as("copies of which one has not expired").allMatch(Files::exists);
        assertKept(report, "its other copy has not expired");
    }

    @Test
    void aFolderCopiedWithinOneStoreKeepsBoth() throws IOException {
        expired(local, "17-notes");
        expired(local, "17-notes copy");

        assertThat(files.prune().kept())
                .as("a conversation with a twin in its store")
                .extracting(Entry::reason)
                .containsExactly("several folders in one store have its number");
    }

    @Test
    void whatIsNotAConversationIsLeftAlone() throws IOException {
        List<Path> others = List.of(
                expired(local, ".archive/1"),
                expired(local, ".trash/2"),
                expired(local, ".3"),
                expired(local, "backup"),
                expired(local, "17 copy"),
                Files.createDirectory(local.resolve("conversations/4-no-metadata-yet")),
                write(local.resolve("conversations/.DS_Store"), ""),
                write(local.resolve("conversations/17-notes.zip"), ""));
        Path original = expired(local, "17");

        PruneReport report = files.prune();

        assertThat(others).as("what is not a conversation").allMatch(Files::exists);
        assertThat(original).doesNotExist();
        assertThat(report.warnings()).hasSize(2).allMatch(line -> line.startsWith("leaving "));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkNeverExpires() throws IOException {
        Path target = expired(home.resolve("elsewhere"), "1");
        Files.createSymbolicLink(
                Files.createDirectory(local.resolve("conversations")).resolve("1"), target);

        assertThat(files.prune().removed())
                .as("conversations removed through a link")
                .isEmpty();
        assertThat(target.resolve("events.json")).exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no FIFOs")
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPipeOrAHugeFileInPlaceOfMetadataIsKeptAndReported() throws Exception {
        OddFiles.pipe(expired(local, "1").resolve("metadata.json"));
        OddFiles.gigabyte(expired(local, "2").resolve("metadata.json"));

        assertThat(files.prune().kept())
                .extracting(Entry::reason)
                .satisfiesExactly(
                        pipe -> assertThat(pipe).endsWith("not a regular file"),
                        huge -> assertThat(huge).endsWith("limit of 8 MiB"));
    }
}
