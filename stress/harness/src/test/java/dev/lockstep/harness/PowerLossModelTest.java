package dev.lockstep.harness;

import static dev.lockstep.harness.PowerLoss.EXT4;
import static dev.lockstep.harness.PowerLoss.POSIX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Saves;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of the two models, by the states that a cut can leave once a program has ended. The root starts as f=old. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class PowerLossModelTest {
    private static Set<String> left(PowerLoss model, String words) {
        Set<String> states = new TreeSet<>();
        ExplorationResult result = Exploration.named(words)
                .withoutReport()
                .setup(root -> Files.setPosixFilePermissions(
                        Files.writeString(root.resolve("f"), "old"), PosixFilePermissions.fromString("rw-------")))
                .actor("a", new Saves(words))
                .powerLoss(model)
                .atEnd("record", state -> {
                    if (state.powerWasCut() && !state.faulted("a")) {
                        states.add(describe(state.root()));
                    }
                })
                .run();
        assertThat(result.exhausted()).as("%s", result).isTrue();
        return states;
    }

    /** A zero shows as 0, and a block of one letter as that letter. */
    private static String describe(Path root) throws IOException {
        List<String> files = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.skip(1).sorted().toList()) {
                files.add(root.relativize(path)
                        + (Files.isDirectory(path)
                                ? "/"
                                : (Files.getPosixFilePermissions(path).contains(PosixFilePermission.OWNER_EXECUTE)
                                                ? "*="
                                                : "=")
                                        + Files.readString(path)
                                                .replace('\0', '0')
                                                .replaceAll("(.)\\1{4095}", "$1")));
            }
        }
        return String.join(" ", files);
    }

    private static void leaves(PowerLoss model, String words, String... states) {
        assertThat(left(model, words)).as("the states after a cut").containsExactlyInAnyOrder(states);
    }

    @Test
    void aGrownFileMayHoldZeros() {
        leaves(POSIX, "append f new", "f=old", "f=old000", "f=oldnew");
    }

    @Test
    void onExt4TheSizeRunsAheadOfTheDataOnlyWithinABlockThatTheFileHas() {
        leaves(EXT4, "append f new", "f=old", "f=old000", "f=oldnew");
        leaves(EXT4, "create g, sync ., blocks g x", "f=old g=", "f=old g=x", "f=old g=xx");
    }

    @ParameterizedTest
    @EnumSource
    void aWriteIsTornAtItsBlocks(PowerLoss model) {
        leaves(model, "blocks f x, sync f, blocks f y", "f=xx", "f=xy", "f=yx", "f=yy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append f new, sync f", "append f new, sync-data f", "append-synced f new"})
    void dataIsSafeAfterASync(String words) {
        leaves(POSIX, words, "f=oldnew");
    }

    @Test
    void aSyncOfTheDirectoryDoesNothingForTheData() {
        assertThat(left(POSIX, "append f new, sync .")).contains("f=old");
    }

    @Test
    void aRewriteCanLeaveTheFileEmpty() {
        leaves(EXT4, "rewrite f new", "f=old", "f=", "f=new");
    }

    @Test
    void aNameNeedsASyncOfItsDirectory() {
        leaves(POSIX, "append g new, sync g", "f=old", "f=old g=new");
        leaves(POSIX, "append g new, sync g, sync .", "f=old g=new");
    }

    @Test
    void andSoDoesTheNameOfThatDirectory() {
        leaves(POSIX, "mkdir d, create d/g, sync d", "f=old", "d/ d/g= f=old");
    }

    @Test
    void onExt4ASyncOfAFileThatGrewLaterWillDo() {
        leaves(EXT4, "create g, append f new, sync f", "f=oldnew g=");
        leaves(EXT4, "append f new, create g, sync f", "f=oldnew", "f=oldnew g=");
    }

    @Test
    void namesSurviveInAnySubset() {
        leaves(POSIX, "link f g, delete f", "f=old", "f=old g=old", "g=old", "");
    }

    @Test
    void onExt4TheySurviveAsAPrefix() {
        leaves(EXT4, "link f g, delete f", "f=old", "f=old g=old", "g=old");
    }

    @Test
    void aNameIsUsedAgainOnlyAfterItWasGivenUp() {
        leaves(POSIX, "rename f g, create f", "f=old", "g=old", "f= g=old");
    }

    @Test
    void aRenameIsAtomicEvenIntoANewDirectory() {
        leaves(POSIX, "mkdir d, rename f d/f", "f=old", "d/ f=old", "d/ d/f=old");
    }

    @Test
    void aDirectoryGoesOnlyAfterItsEntries() {
        leaves(POSIX, "mkdir d, rename f d/f, sync ., rename d/f g, delete d", "d/ d/f=old", "d/ g=old", "g=old");
    }

    @Test
    void onlyOnExt4DoesARenameOverAFileBringTheData() {
        assertThat(left(POSIX, "append g new, rename g f, sync .")).contains("f=");
        leaves(EXT4, "append g new, rename g f, sync .", "f=new");
        assertThat(left(EXT4, "append g new, rename g h, sync .")).contains("f=old h=");
    }

    @Test
    void aModeNeedsAFullSync() {
        leaves(POSIX, "chmod f rwx------, sync-data f", "f=old", "f*=old");
        leaves(POSIX, "chmod f rwx------, sync f", "f*=old");
    }

    @Test
    void amongManyOperationsEachIsLostAloneAndKeptAlone() {
        assertThat(left(POSIX, "create 1, create 2, create 3, create 4, create 5"))
                .contains("f=old", "1= 2= 4= 5= f=old", "3= f=old", "1= 2= 3= 4= 5= f=old");
    }

    @Test
    void aRenameOverAFileDoesNotBringWhatWasWrittenInPlace() {
        assertThat(left(EXT4, "create g, append f new, rename f g, sync .")).contains("g=old");
    }

    @Test
    void aTruncationCanZeroTheTailAndLeaveTheSize() {
        leaves(POSIX, "shorten f", "f=old", "f=o00", "f=o");
    }

    @Test
    void aWriteThatSyncsItselfSyncsNoOtherBlock() {
        assertThat(left(POSIX, "blocks f x, sync f, blocks f y, append-synced f z"))
                .contains("f=xxz");
    }

    @Test
    void twoDirectoriesNeverEndUpInsideEachOther() {
        leaves(
                POSIX,
                "mkdir a, mkdir a/b, rename f a/f, sync ., sync a, rename a/b b, mkdir b/c, sync b, rename a b/c/a, sync b/c",
                "b/ b/c/ b/c/a/ b/c/a/f=old");
    }
}
