package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files with no name in the root still show when they were written, and links outside it still lead in. */
@Tag("stress")
class BeyondTheRootTest extends RaceFixture {
    private static final String OLD_SOURCE = "echo old > $R/src; touch -d '1 day ago' $R/src";
    private static final String EDIT = "echo new >> $R/src";

    /** Steps that hide a race from the spot checks. */
    private static final String PADDING = "for n in 1 2 3 4 5 6 7 8 9 10; do : > $R/pad; done; ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        echo "x$v" > $O/copy  | grep -qx x $O/copy
        <claim-as index x$v>  | test "$(<claimed index>)" = "claimed x"
        """)
    void anEndThatDiffersOnlyOutsideTheFilesContentsHasItsTimesVariedToo(String keep, String isEmpty)
            throws IOException {
        finds(race(
                "echo old > $R/data; : > $R/index",
                "test $R/changed -nt $R/saved || ! " + isEmpty,
                "echo new > $R/data; for n in $(seq 14); do echo $n >> $R/data; done; : > $R/changed",
                "v=$(<open data, read> | grep -o -e old -e new); " + keep + "; : > $R/saved"));
    }

    @ParameterizedTest
    @CsvSource({"$O/target, true", "$R/target, mv $O/target $R"})
    void aTargetThatIsWrittenOutsideCanLookFresherThanAnEdit(String target, String install) throws IOException {
        String build = "v=$(cat $R/src); echo \"$v\" > $O/target; " + install;
        String check = "test $R/src -nt " + target + " || cmp $R/src " + target;

        assertThat(finds(race(OLD_SOURCE, check, build, EDIT))).contains("@outside");
        passes(race(OLD_SOURCE, check, "exec 9< $R; flock 9; " + build, "exec 9< $R; flock 9; " + EDIT));
    }

    @Test
    void anActorCanGoByTheTimeOfItsOwnFileOutside() throws IOException {
        String build = "v=$(cat $R/src); echo \"$v\" > $O/target; flock $R/log true; ";
        finds(race(
                OLD_SOURCE,
                "! grep stale $O/a.stdout",
                build + "test -e $R/edited && test $O/target -nt $R/src && test \"$v\" = old && echo stale; true",
                EDIT + "; : > $R/edited"));
    }

    @Test
    void theTimesOfFilesThatWereMovedOutAreVaried() throws IOException {
        finds(race(
                "",
                "! { test $O/y -nt $O/x && test $O/z -nt $O/y; }",
                PADDING + ": > $R/x; : > $R/z; <rename x $O/x, rename z $O/z>",
                ": > $R/y; " + PADDING.replace("pad", "pod") + "<rename y $O/y>"));
    }

    @Test
    void aWriteToANamelessFileIsAStep() throws IOException {
        finds(race(
                OLD_SOURCE,
                "test $R/src -nt $R/target || ! grep 'stat .* 4$' $O/a.stdout",
                "<nameless ., stat src, write text, name-it target>",
                EDIT));
        assertThat(finds(
                        race("", "test ! -e $R/f || test -s $R/f", "<nameless ., write text, name-it f>"),
                        "--io-errors",
                        "a"))
                .contains("write (nameless)  E");
    }

    @Test
    void aNamelessFileCanGetTwoNames() throws IOException {
        passes(race("", "test $R/x -ef $R/y", "<nameless ., write text, name-it x, name-it y>", "<create z>"));
    }

    @Test
    void aLinkByDescriptorRacesWithTheRemovalOfTheLastName() throws IOException {
        finds(race(
                "cd $R; : > f; : > flag",
                "test ! -e $R/g || ! grep 'stat No' $O/a.stdout",
                "<open f, stat flag, name-it g>; true",
                "<unlink flag, unlink f>; " + PADDING + ":"));
    }

    @Test
    void aLinkOutsideTheRootThatOneFollowsAndAnotherReplacesIsAGap() throws IOException {
        assertThat(hasAGap(race(
                        "mkdir $R/d; ln -s $R/d $O/current",
                        "true",
                        "<create x>; ln -sfn $R/d $O/current",
                        "<create $O/current/log>")))
                .contains("/current outside the root");
    }

    @Test
    void theParentOfARemovedDirectoryIsStillWatched() throws IOException {
        String setup = "mkdir -p $R/d/e; echo old > $R/data";
        String leave = "cd $R/d/e; rmdir $R/d/e $R/d; ";

        finds(race(
                setup,
                "test -s $O/a.stdout",
                leave + "cat ../../data",
                PADDING + "echo new > $R/data; " + PADDING + ":"));
        passes(race(setup, "test -e $R/done", leave + "echo > ../../done", "<create other>"));
    }

    @Test
    void aLinkToTheStandardOutputLeadsToEachActorsOwn() throws IOException {
        passes(race(
                "ln -s /dev/stdout $R/log",
                "grep a $O/a.stdout && grep b $O/b.stdout",
                "echo a >> $R/log",
                "echo b >> $R/log"));
    }

    @Test
    void twoActorsMayEnsureOneDirectoryOutside() throws IOException {
        passes(race(
                "",
                ALL_SUCCEED,
                "<create x>; mkdir -p $O/c/d; : > $O/c/d/x",
                "<create y>; mkdir -p $O/c/d; : > $O/c/d/y"));
    }

    @Test
    void lookingForItAndMakingItAreSteps() throws IOException {
        String ensure = "<create x>; test -d $O/c || mkdir $O/c";

        assertThat(finds(race("", ALL_SUCCEED, ensure, ensure))).contains("mkdir ../out/c  EEXIST", "@folders");
    }

    @Test
    void usingItWithNoLookIsAGap() throws IOException {
        assertThat(hasAGap(
                        race("", "true", "<create x>; mkdir $O/won", "<create y>; exec 2>&-; echo > $O/won/y; true")))
                .contains("/won outside the root");
    }

    @Test
    void twoActorsMayLookForADirectoryOutsideAndUseItAtOnce() throws IOException {
        String ensure = "test -d $O/c || mkdir -p $O/c; : > $O/c/";

        passes(race("", ALL_SUCCEED, "<create x>; " + ensure + "x", "<create y>; " + ensure + "y"));
    }

    @Test
    void aLinkThatAnActorMakesWhereItHasLookedBeforeLeadsIntoTheRoot() throws IOException {
        String counts = "test -e $O/WAY/n; ln -s $R $O/WAY; read n < $O/WAY/n; echo $((n + 1)) > $O/WAY/n";

        finds(race(
                "echo 0 > $R/n", "read n < $R/n; [ $n = 2 ]", counts.replace("WAY", "x"), counts.replace("WAY", "y")));
    }
}
