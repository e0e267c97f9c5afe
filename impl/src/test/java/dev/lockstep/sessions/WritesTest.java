package dev.lockstep.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.OddFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.EventLog;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritesTest extends StoreTestBase {
    @Test
    void writesZerosFormat() throws IOException {
        String id =
                store.create(NewSession.titled("Café 🚀").with("cwd", "/app")).id();
        store.append(id, "message", Map.of("content", "hi"));

        assertThat(id).isEqualTo("zero_20260101000000_1767225600000000000_1");
        assertThat(root.resolve(id + "/metadata.json"))
                .hasBinaryContent("""
                {
                  "sessionId": "ID",
                  "title": "Café 🚀",
                  "cwd": "/app",
                  "createdAt": "2026-01-01T00:00:00Z",
                  "updatedAt": "2026-01-01T00:00:00Z",
                  "eventCount": 1,
                  "lastEventType": "message"
                }
                """.replace("ID", id).getBytes(UTF_8));
        assertThat(root.resolve(id + "/events.jsonl"))
                .hasContent(StoreFiles.event(id, 1, "message", "{\"content\":\"hi\"}")
                        .replace(StoreFiles.OLD, "2026-01-01T00:00:00Z"));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX modes")
    void onlyTheOwnerCanReadASession() throws IOException {
        store.create(named("a"));
        store.append("a", "message", Map.of());

        assertThat(files.contents()).hasSize(6);
        for (String name : files.contents().keySet()) {
            Path path = root.resolve(name);
            if (!name.isEmpty()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
            }
        }
    }

    @Test
    void twoStoresOnOneClockMakeDifferentIds() throws IOException {
        try (SessionStore other = files.open()) {
            assertThat(store.create(NewSession.untitled()).id())
                    .isNotEqualTo(other.create(NewSession.untitled()).id());
        }
    }

    @Test
    void aTakenIdIsRefusedAndItsSessionUntouched() throws IOException {
        files.old("a");
        var before = files.contents();

        assertThatThrownBy(() -> store.create(named("a"))).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(files.contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "../x", "a/b", "-a", "a b", "é"})
    void refusesAnIdThatIsNotOne(String id) throws IOException {
        assertThatThrownBy(() -> store.create(named(id))).hasMessageContaining("is not a session id");
        assertThat(files.names()).isEmpty();
    }

    @Test
    void unknownFieldsSurviveARewrite() throws IOException {
        files.old("a");
        files.edit(
                "a/metadata.json",
                "\"title\"",
                "\"goal\": {\"n\": 12345678901234567890, \"x\": 0.10, \"y\": null, \"z\": \"\\ud83d\"}, \"title\"");

        store.append("a", "message", Map.of());
        store.rename("a", "New");

        assertThat(Files.readString(root.resolve("a/metadata.json")))
                .containsIgnoringWhitespaces(
                        "\"goal\":{\"n\":12345678901234567890,\"x\":0.10,\"y\":null,\"z\":\"\\ud83d\"}");
    }

    @Test
    void aRenameLeavesTheUpdateTimeAlone() throws IOException {
        files.old("a");

        store.rename("a", "New");

        assertThat(store.get("a").title()).isEqualTo("New");
        assertThat(store.get("a").text("updatedAt")).isEqualTo(StoreFiles.OLD);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 1000})
    void theLogsLastSequenceWinsOverTheCount(int events) throws IOException {
        files.session("a", StoreFiles.OLD, null, events);
        files.edit("a/metadata.json", "\"eventCount\": " + events, "\"eventCount\": 1");

        assertThat(store.append("a", "message", Map.of()).sequence()).isEqualTo(events + 1);
        assertThat(store.get("a").eventCount()).isEqualTo(events + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 1000})
    void anAppendMendsATornTail(int events) throws IOException {
        Path log = files.session("a", StoreFiles.OLD, null, events).resolve("events.jsonl");
        Files.writeString(log, "{\"id\":\"a:3\",\"sessi", StandardOpenOption.APPEND);

        store.append("a", "message", Map.of("content", "after"));

        assertThat(catchThrowable(() -> store.readRaw("a")))
                .as("error in reading the mended log")
                .isNull();
        assertThat(contents(store.readRaw("a"))).hasSize(events + 1).endsWith("after");
    }

    @Test
    void anAppendKeepsAWholeEventThatLacksItsNewline() throws IOException {
        Path log = files.old("a").resolve("events.jsonl");
        Files.writeString(log, Files.readString(log).strip());

        store.append("a", "message", Map.of("content", "after"));

        assertThat(contents(store.readRaw("a"))).containsExactly("a 1", "a 2", "after");
    }

    @Test
    void aPayloadThatCouldNotBeReadBackWritesNothing() throws IOException {
        files.old("a");
        var before = files.contents();

        assertThatThrownBy(() -> store.append("a", "message", Map.of("value", BigInteger.TEN.pow(2000))))
                .hasMessageStartingWith("the event cannot be stored");
        assertThat(files.contents()).isEqualTo(before);
    }

    @Test
    void aWriteToNoSessionCreatesNothing() throws IOException {
        Files.createDirectory(root.resolve("bare"));

        assertThatThrownBy(() -> store.append("none", "message", Map.of())).isInstanceOf(NoSuchSessionException.class);
        assertThatThrownBy(() -> store.rename("bare", "New")).isInstanceOf(NoSuchSessionException.class);
        assertThat(files.contents()).containsOnlyKeys("", "bare");
    }

    @Test
    void aLogAtItsLimitTakesNoMore() throws IOException {
        var log = new EventLog(OddFiles.gigabyte(temporary.resolve("events.jsonl")));

        assertThat(catchThrowable(() -> log.append(List.of())))
                .as("an append past the limit")
                .isInstanceOf(MalformedFileException.class);
    }

    @Test
    void whatCouldNotBeReadBackIsNotWritten() throws IOException {
        files.old("kept");
        var before = files.contents();

        assertThat(catchThrowable(() -> store.append("kept", " ", Map.of())))
                .as("an event with no type")
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(catchThrowable(() -> store.rename("kept", "x".repeat(17 << 20))))
                .as("metadata past its limit")
                .hasMessageContaining("limit");
        assertThat(catchThrowable(() -> named("kid").with("parentSessionId", "kept")))
                .as("a parent that takes no lease")
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(files.contents()).isEqualTo(before);
    }
}
