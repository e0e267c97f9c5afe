package dev.lockstep.harness.internal.ptrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.harness.internal.driver.StepResult;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class FileCallsTest extends DriverFixture {
    @Test
    void stopsBeforeEachCallUnderTheRootAndNoOther() {
        var actor = start("echo unseen > note; echo hello > $R/f; echo done; echo oops >&2; exit 7");

        assertThat(next(actor)).isEqualTo("create f");
        assertThat(out.resolve("note")).hasContent("unseen");
        assertThat(root).isEmptyDirectory();
        assertThat(finish(actor)).containsExactly("create f ok", "write f ok", "exit ok");
        assertThat(actor.outcome()).isEqualTo(new Outcome.Exited(7, "done\n", "oops\n"));
        assertThat(out.resolve("actor0.exit")).hasContent("7");
    }

    @Test
    void namesTheCallsThatChangeDirectories() {
        var actor = start("mkdir $R/d; mkdir $R/d; : > $R/d/f; ln $R/d/f $R/g; ln -s g $R/s; readlink $R/s;"
                + " mv $R/g $R/h; chmod 600 $R/h; rm -r $R/d");

        assertThat(finish(actor))
                .containsSubsequence(
                        "mkdir d ok",
                        "mkdir d EEXIST",
                        "create d/f ok",
                        "link d/f g ok",
                        "symlink s ok",
                        "readlink s ok",
                        "rename g h ok",
                        "setattr h ok",
                        "list d ok",
                        "delete d/f ok",
                        "delete d ok");
        assertThat(actor.takeUnmodelled()).isEmpty();
    }

    @Test
    void findsTheRootThroughLinksRelativeNamesAndProc() throws IOException {
        Files.createSymbolicLink(out.resolve("door"), root);
        var actor = start(": > door/a; : > ../root/b; : > $R/../out/unseen; cd $R; : > c; : > /proc/self/cwd/d");

        assertThat(finish(actor))
                .filteredOn(step -> step.startsWith("create"))
                .containsExactly("create a ok", "create b ok", "create c ok", "create d ok");
    }

    @Test
    void resolvesARelativeNameAgainAfterItsDirectoryHasMoved() throws IOException {
        Files.createDirectory(root.resolve("old"));
        var actor = start("cd $R/old; : > f");
        runUntil(actor, "create old/f");

        Files.move(root.resolve("old"), root.resolve("new"));

        assertThat(step(actor)).isEqualTo("create new/f ok");
    }

    @Test
    void duplicatedAndInheritedDescriptorsShareOneHandle() {
        var actor = start("exec 7> $R/f; exec 8>&7 7>&-; /bin/echo child >&8");
        next(actor);
        long handle = actor.grant().handle();

        runUntil(actor, "write f");

        assertThat(actor.pending().handle()).isEqualTo(handle);
    }

    @Test
    void anInjectedErrorReachesTheProgramAndHasNoEffect() {
        var actor = start("LC_ALL=C mkdir $R/d");
        runUntil(actor, "mkdir d");

        assertThat(actor.fail(IoError.EACCES).text()).isEqualTo("EACCES");

        finish(actor);
        assertThat(root).isEmptyDirectory();
        assertThat(actor.stderr()).contains("Permission denied");
    }

    @Test
    void aFullDiskTakesHalfOfAWriteAndRefusesTheRest() {
        var actor = start("LC_ALL=C /usr/bin/env printf 12345678 > $R/f");
        runUntil(actor, "write f");

        assertThat(actor.fail(IoError.ENOSPC)).isEqualTo(StepResult.SHORT_WRITE);

        assertThat(finish(actor)).containsExactly("exit ok");
        assertThat(root.resolve("f")).hasContent("1234");
        assertThat(actor.stderr()).contains("No space left");
    }

    @Test
    void aDescriptorsNameStandsForItsFileEvenOnceThatIsRemoved() {
        var actor = start("exec 7> $R/f; rm $R/f; test -e /dev/fd/7 && echo again > /dev/fd/7");

        assertThat(finish(actor)).containsSubsequence("delete f ok", "stat f ok");
        assertThat(actor.takeUnmodelled()).containsExactly("reopened a removed file through /dev/fd/7");
    }

    @Test
    void reportsANameThatIsNotText() {
        var actor = start("test -e $R/$(printf '\\377')");

        finish(actor);

        assertThat(actor.takeUnmodelled()).singleElement().asString().contains("not UTF-8");
    }

    @Test
    void stepsAFileThatIsWrittenAfterItWasMovedIn() {
        var actor = start("exec 7> draft; mv draft $R/f; echo late >&7");

        assertThat(finish(actor)).endsWith("write f ok", "exit ok");
        assertThat(actor.takeUnmodelled()).isEmpty();
    }

    @Test
    void aPendingSignalDoesNotCutAListingShort() throws Exception {
        Files.createFile(root.resolve("x"));
        var actor = start(Calls.command("catch, open ., list"));
        runUntil(actor, "list .");
        String pid = Files.readString(out.resolve("actor0.stdout")).split("\\s")[1];
        assertThat(new ProcessBuilder("sh", "-c", "kill -USR1 " + pid).start().waitFor())
                .isZero();

        finish(actor);

        assertThat(out.resolve("actor0.stdout"))
                .content()
                .as("the whole listing")
                .endsWith("list x\n");
    }
}
