package dev.lockstep.sessions.frontends;

import static dev.lockstep.sessions.frontends.AcpRun.at;
import static dev.lockstep.sessions.frontends.AcpRun.load;
import static dev.lockstep.sessions.frontends.AcpRun.prompt;
import static dev.lockstep.sessions.frontends.AcpRun.request;
import static dev.lockstep.sessions.frontends.AcpRun.resume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcpTest {
    @TempDir
    Path home;

    private StoreFiles files;

    @BeforeEach
    void writeAnOldSession() throws IOException {
        files = CommandRun.storeIn(home);
        files.old("old");
    }

    @Test
    void initializeOffersVersionOneWithListLoadAndResume() {
        Object result = serve(request(1, "initialize", "protocolVersion", 7))
                .messages()
                .get(0)
                .get("result");

        assertThat(at(result, "protocolVersion")).isEqualTo(1);
        assertThat(at(result, "agentCapabilities", "loadSession")).isEqualTo(true);
        assertThat(at(result, "agentCapabilities", "sessionCapabilities"))
                .isEqualTo(Map.of("list", Map.of(), "resume", Map.of()));
    }

    @Test
    void aNewSessionRecordsItsPromptsAndReplaysThemUnchanged() throws IOException {
        String text = "Two\nlines \u2028\u009b<é>";
        AcpRun first = new AcpRun(Typist.run(
                home,
                List.of("acp"),
                () -> request(1, "session/new", "cwd", home.toString(), "mcpServers", List.of()),
                () -> prompt(2, files.names().get(1), text)));
        String id = (String) at(first.messages().get(0), "result", "sessionId");

        assertThat(at(first.messages().get(2), "result", "stopReason")).isEqualTo("end_turn");
        assertThat(files.open().get(id).title()).isEqualTo("Two");
        AcpRun second = serve(load(1, id));
        assertThat(second.updates()).containsExactly("user_message_chunk " + text);
        assertThat(second.run().out()).doesNotContain("\u2028", "\u009b");
    }

    @Test
    void aSessionThatWasClosedBeforeItsFirstPromptStillGetsItsTitle() throws IOException {
        String id = newSession(home);

        serve(load(1, id), prompt(2, id, "First"), prompt(3, id, "Second"));

        assertThat(files.open().get(id).title()).as("title after a reopening").isEqualTo("First");
    }

    @Test
    void aTitleGivenBeforeTheFirstPromptStays() throws IOException {
        String id = newSession(home);

        Typist.run(home, List.of("acp"), () -> load(1, id), () -> {
            CommandRun.of(home, "rename", id, "Chosen");
            return prompt(2, id, "First");
        });

        assertThat(files.open().readRaw(id)).hasSize(1);
        assertThat(files.open().get(id).title()).as("title that a person chose").isEqualTo("Chosen");
    }

    @Test
    void listOffersWhatCanBeLoadedNewestFirstAndFiltersByDirectory() throws IOException {
        files.old("child", "old");
        files.edit("child/metadata.json", "\"fork\"", "\"child\"");
        String id = newSession(home);
        Map<String, String> before = files.contents();

        AcpRun acp = serve(
                request(1, "session/list", "cwd", null, "cursor", null),
                request(2, "session/list", "cwd", home + "/"),
                request(3, "session/list", "cwd", "relative"),
                request(4, "session/list", "cursor", "next"));

        assertThat(acp.outcomes()).as("answers to list").containsExactly("1 ok", "2 ok", "3 -32602", "4 -32602");
        var created = Map.of("sessionId", id, "cwd", home.toString(), "updatedAt", "2026-01-01T00:00:00Z");
        String here = Path.of("").toAbsolutePath().toString();
        var old = Map.of("sessionId", "old", "cwd", here, "title", "About old", "updatedAt", StoreFiles.OLD);
        assertThat(at(acp.messages().get(0), "result", "sessions"))
                .as("sessions that a client is offered")
                .isEqualTo(List.of(created, old));
        assertThat(at(acp.messages().get(1), "result", "sessions")).isEqualTo(List.of(created));
        assertThat(files.contents()).isEqualTo(before);
    }

    private String newSession(Path directory) {
        AcpRun acp = serve(request(1, "session/new", "cwd", directory.toString()));
        return (String) at(acp.messages().get(0), "result", "sessionId");
    }

    @Test
    void loadReplaysBeforeItAnswersAndResumeReplaysNothing() throws IOException {
        files.edit("old/events.jsonl", "old 2\",\"role\":\"user", "old 2\",\"role\":\"assistant");

        AcpRun loaded = serve(load(1, "old"));

        assertThat(loaded.updates()).containsExactly("user_message_chunk old 1", "agent_message_chunk old 2");
        assertThat(loaded.messages().subList(0, 2))
                .extracting(message -> at(message, "params", "update", "messageId"))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        assertThat(loaded.messages().get(2)).containsKey("result");
        assertThat(serve(resume(1, "old")).messages()).singleElement().matches(answer -> answer.containsKey("result"));
        assertThat(serve(resume(1, "old"), prompt(2, "old", "more")).outcomes()).containsExactly("1 ok", "2 ok");
        assertThat(files.open().readRaw("old")).hasSize(3);
    }

    @Test
    void unreadableHistoryFailsAResumeButLoadGoesOnAndHoldsTheSession() throws IOException {
        files.edit("old/events.jsonl", "\"old 1\"", "oops");

        AcpRun acp = new AcpRun(Typist.run(
                home,
                List.of("acp"),
                () -> resume(1, "old"),
                () -> {
                    assertThat(dryRun().removed()).hasSize(1);
                    return load(2, "old");
                },
                () -> {
                    assertThat(dryRun().kept()).hasSize(1);
                    return "\n";
                }));

        assertThat(acp.outcomes()).containsExactly("1 -32603", "2 ok");
        assertThat(acp.updates()).singleElement().asString().contains("Warning: ", "line 1 is not an event");
        assertThat(acp.run().err()).startsWith("warning: the history is unreadable");
    }

    @Test
    void aBadLineGetsTheStandardErrorAndTheServerGoesOn() {
        String lines = String.join(
                "\r\n",
                "{oops",
                "caf\u00e9 in Latin-1",
                "",
                "[]",
                "{\"id\":1,\"method\":\"initialize\"}",
                "{\"jsonrpc\":\"2.0\",\"id\":{},\"method\":\"initialize\"}",
                "{\"jsonrpc\":\"2.0\",\"id\":\"two\",\"method\":\"nope\"}",
                "{\"jsonrpc\":\"2.0\",\"method\":\"nope\"}",
                "{\"jsonrpc\":\"2.0\",\"method\":\"session/cancel\",\"params\":{\"sessionId\":\"old\"}}",
                "{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}",
                "x".repeat((8 << 20) + 9),
                resume(3, "old").strip());
        var in = new ByteArrayInputStream(lines.getBytes(StandardCharsets.ISO_8859_1));

        CommandRun run = CommandRun.with(Map.of("HOME", home.toString()), home, in, FileLocks.system(), "acp");

        assertThat(new AcpRun(run).outcomes())
                .containsExactly(
                        "null -32700",
                        "null -32700",
                        "null -32600",
                        "1 -32600",
                        "null -32600",
                        "two -32601",
                        "null -32700",
                        "3 ok");
        assertThat(run.out())
                .contains("line 2 of the input is not UTF-8", "line 11 of the input is longer than the limit of 8 MiB");
        assertThat(run.exit()).isZero();
    }

    @Test
    void badParametersChangeNothing() throws IOException {
        files.old("child", "old");
        files.edit("child/metadata.json", "\"fork\"", "\"child\"");
        Map<String, String> before = files.contents();

        AcpRun acp = serve(
                resume(0, "old"),
                request(1, "initialize"),
                request(1, "session/new", "cwd", "relative"),
                request(1, "session/load"),
                load(1, "absent"),
                load(1, "../old"),
                load(1, "child"),
                prompt(1, "old", " "),
                request(1, "session/prompt", "sessionId", "old", "prompt", List.of(Map.of("type", "image"))));

        assertThat(acp.outcomes()).hasSize(9).containsOnlyOnce("0 ok").containsOnly("0 ok", "1 -32602");
        assertThat(files.contents()).isEqualTo(before);
    }

    private PruneReport dryRun() throws IOException {
        return files.open().prune(StoreFiles.MONTH, PruneMode.DRY_RUN);
    }

    private AcpRun serve(String... requests) {
        return new AcpRun(CommandRun.typing(String.join("", requests), home, "acp"));
    }

    @Test
    void aMethodThatIsNoTextIsAnInvalidRequest() throws IOException {
        var in = new ByteArrayInputStream(
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":7}\n".getBytes(StandardCharsets.UTF_8));

        assertThat(CommandRun.with(Map.of("HOME", home.toString()), home, in, FileLocks.system(), "acp")
                        .out())
                .as("the answer to a numeric method")
                .contains("-32600");
    }
}
