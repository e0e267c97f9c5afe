package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the metadata names the parent of a calling session or a spec implementation, and it can be lost. */
class LostParentTest extends StoreTestBase {
    private static final String MADE_IN_MARCH = "zero_20250301100000_1740823200000000000_1";

    @BeforeEach
    void writeALineage() throws IOException {
        files.old("grandparent");
        files.old("parent", "grandparent");
    }

    private Path metadataOf(String id) {
        return root.resolve(id).resolve("metadata.json");
    }

    /** The title looks like the end of the file, and the root comes before the parent. */
    private static NewSession calling(NewSession draft) {
        return draft.with("sessionKind", "child").with("title", "Fix {it}").with("rootSessionId", "grandparent");
    }

    @ParameterizedTest
    @ValueSource(strings = {"calling session", "spec implementation"})
    void theParentStaysWhereverTheMetadataIsCut(String kind) throws IOException {
        String id = kind.equals("calling session")
                ? store.createUnder("parent", calling(NewSession.untitled())).id()
                : store.implementSpec("parent", "spec", NewSession.untitled()).id();
        store.close();
        byte[] whole = Files.readAllBytes(metadataOf(id));

        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            for (byte[] damaged : new byte[][] {cut, Arrays.copyOf(cut, whole.length)}) {
                Files.write(metadataOf(id), damaged);

                assertThat(ids(prune().removed()))
                        .as("ancestors lost to a cut at byte %d", length)
                        .isEmpty();
            }
        }
    }

    @Test
    void theParentStaysIfOnlyTheStartOfTheMetadataIsZeroed() throws IOException {
        files.old(MADE_IN_MARCH, "parent");
        byte[] bytes = Files.readAllBytes(metadataOf(MADE_IN_MARCH));
        Arrays.fill(bytes, 0, Files.readString(metadataOf(MADE_IN_MARCH)).indexOf("\"createdAt"), (byte) 0);
        Files.write(metadataOf(MADE_IN_MARCH), bytes);

        assertThat(ids(prune().removed())).as("ancestors lost to a hole").isEmpty();
    }

    @Test
    void aChosenIdKeepsItsParentIfItsKindSurvives() throws IOException {
        store.createUnder("parent", calling(named("kid")));
        store.close();
        String whole = Files.readString(metadataOf("kid"));
        Files.writeString(metadataOf("kid"), whole.substring(0, whole.indexOf("\"title")));

        assertThat(ids(prune().removed())).as("ancestors of a chosen id").isEmpty();
    }

    @Test
    void whatElseTheLogNamesIsNotTakenForTheParent() throws IOException {
        String id = store.createUnder("parent", calling(NewSession.untitled())).id();
        store.append(id, "tool_result", Map.of("parentSessionId", "grandparent"));
        store.createChild(id, NewSession.untitled(), "Check it.");
        store.close();
        Files.write(metadataOf(id), new byte[0]);

        assertThat(ids(prune().removed()))
                .as("ancestors of a session with a child")
                .isEmpty();
    }

    @Test
    void onlyWhatIsOldEnoughToBeTheParentStays() throws IOException {
        files.old(MADE_IN_MARCH, "parent");
        Files.write(metadataOf(MADE_IN_MARCH), new byte[0]);
        for (String day : new String[] {"2025-03-02", "2025-03-03", "unknown"}) {
            files.old(day);
            files.edit(day + "/metadata.json", "\"createdAt\": \"2025-01-10", "\"createdAt\": \"" + day);
        }

        PruneReport foreseen = dryRun();
        PruneReport report = prune();

        assertThat(ids(report.removed())).as("too young to be the parent").containsExactly("2025-03-03");
        assertThat(reasons(report.kept()))
                .containsEntry("parent", "may be the parent of " + MADE_IN_MARCH + ", whose metadata is lost")
                .containsEntry("grandparent", PARENT);
        assertThat(foreseen.kept()).isEqualTo(report.kept());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a fork", "a child", "a cut after the parent", "a stray comma"})
    void aParentThatIsStillKnownHoldsUpNothingElse(String damaged) throws IOException {
        NewSession draft = NewSession.untitled();
        Session session = switch (damaged) {
            case "a fork" -> store.fork("parent", draft);
            case "a child" -> store.createChild("parent", draft, "Check it.");
            case "a cut after the parent" -> store.createUnder("parent", draft);
            default -> store.create(draft);
        };
        store.close();
        String whole = Files.readString(metadataOf(session.id()));
        Files.writeString(
                metadataOf(session.id()),
                switch (damaged) {
                    case "a cut after the parent" -> whole.substring(0, whole.indexOf("\"createdAt"));
                    case "a stray comma" -> whole.replace("{", "{,");
                    default -> "";
                });
        files.old("unrelated");

        assertThat(ids(prune().removed())).as("removed beside a known parent").contains("unrelated");
    }

    @Test
    void aSessionThatTurnsUpDamagedAfterThePlanKeepsItsParent() throws IOException {
        Path arriving = new StoreFiles(temporary).old(MADE_IN_MARCH, "parent");
        Files.write(arriving.resolve("metadata.json"), new byte[0]);
        SessionStore pruning = storeWith((file, kind) -> {
            if (Files.exists(arriving) && file.startsWith(root.resolve("parent"))) {
                Files.move(arriving, root.resolve(MADE_IN_MARCH));
            }
        });

        pruning.prune(StoreFiles.MONTH, PruneMode.REMOVE);

        assertThat(files.names())
                .as("ancestors of a late arrival")
                .containsExactly("grandparent", "parent", MADE_IN_MARCH);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/metadata.json"})
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkToADiskThatIsUnpluggedKeepsTheParent(String linked) throws IOException {
        files.old(MADE_IN_MARCH, "parent");
        Path link = root.resolve(MADE_IN_MARCH + linked);
        Files.move(link, temporary.resolve("in a drawer"));
        Files.createSymbolicLink(link, temporary.resolve("unplugged/session"));

        assertThat(ids(prune().removed()))
                .as("ancestors behind a dangling link")
                .isEmpty();
    }
}
