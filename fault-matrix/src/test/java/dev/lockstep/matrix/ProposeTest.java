package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lockstep.matrix.internal.rows.DiffWriter;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.report.MutantsResult;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("stress")
class ProposeTest {
    private static final String SOURCE = "src/main/java/shop/Shelf.java";
    private static final String TEST = "src/test/java/shop/ShelfTest.java";
    private static final String PINNED = "clear: Take `name.startsWith(\"pin\")` for false";
    private static final String LINKS =
            "holds: Drop NOFOLLOW_LINKS from `Files.exists(file, LinkOption.NOFOLLOW_LINKS)`";

    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = new Project(directory);
        project.write(".gitignore", "target\n");
        project.write("classpath.txt", System.getProperty("java.class.path"));
        configure("");
        project.write(SOURCE, """
                package shop;
                import java.nio.file.*;
                public class Shelf {
                    public static boolean clear(Path folder, String name) throws Exception {
                        if (name.startsWith("pin")) {
                            return false;
                        }
                        return folder.resolve(name).toFile().delete();
                    }
                    public static boolean holds(Path file) {
                        return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
                    }
                    public static void main(String[] arguments) throws Exception { clear(Path.of(arguments[0]), "pin"); }
                }
                """);
        tests("Shelf.clear(folder, \"pin\"); assertTrue(Shelf.holds(pin), \"a pin was cleared\");");
    }

    private void configure(String more) throws IOException {
        project.write("fault-matrix.toml", "[java]\nclasspath-file = 'classpath.txt'\n" + more);
    }

    /** Each body becomes a test, in a folder that holds the file {@code pin}. */
    private void tests(String... bodies) throws IOException {
        var text = new StringBuilder("""
                package shop;
                import static org.junit.jupiter.api.Assertions.*;
                import java.nio.file.*;
                import org.junit.jupiter.api.*;
                class ShelfTest {
                    @org.junit.jupiter.api.io.TempDir Path folder;
                    Path pin;
                    @BeforeEach void pin() throws Exception { pin = Files.createFile(folder.resolve("pin")); }
                """);
        for (int at = 0; at < bodies.length; at++) {
            text.append("@Test void test" + at + "() throws Exception { " + bodies[at] + " }\n");
        }
        project.write(TEST, text + "}\n");
    }

    private MutantsResult report() throws IOException {
        return new ResultFiles(project.root().resolve("target/reports"))
                .read()
                .mutants()
                .orElseThrow();
    }

    private Map<String, String> propose(int exit, String... options) throws IOException {
        Project.Result result = project.matrix(Stream.concat(Stream.of("propose", "--jobs=1"), Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.exit()).as("the exit code, after %s", result).isEqualTo(exit);
        return report().mutants().stream().collect(Collectors.toMap(RowResult::edit, RowResult::verdict));
    }

    @Test
    void aSurvivorFailsWithItsDiffAndAKillBecomesARow() throws IOException {
        var before = project.files();

        Project.Result result = project.matrix("propose", "--jobs=1");

        assertThat(result.exit()).isOne();
        assertThat(result.out())
                .contains(
                        "[1/2] killed",
                        "survived " + LINKS,
                        "+        return Files.exists(file);",
                        "2 mutants, 1 killed, 1 survived");
        assertThat(project.read("target/reports/index.html"))
                .contains("Failed", "Proposed mutants", "return Files.exists(file);");
        assertThat(project.files()).isEqualTo(before);

        propose(1, "--write");
        assertThat(project.matrix("run").out()).contains("1 of 1 rows killed");
        assertThat(project.results().values())
                .singleElement()
                .satisfies(row -> assertThat(row.failsWith()).startsWith("a pin was cleared"));
        assertThat(propose(1)).containsEntry(PINNED, "covered");
    }

    @Test
    void thePrintedEntryAcceptsASurvivorOnceItHasAReason() throws IOException {
        propose(1);
        String entry = report().survivors().get(0).advice().replaceFirst(".*\n", "");

        configure(entry);
        assertThat(project.matrix("propose").err()).contains("propose.accept.reason is missing");
        configure(entry.replace("reason = \"\"", "reason = 'No links here'") + "\n[[propose.accept]]\nfile = '" + SOURCE
                + "'\nmutants = 'gone: Drop'\nreason = 'x'");
        assertThat(propose(0)).containsOnly(entry(PINNED, "killed"), entry(LINKS, "accepted"));
        assertThat(report().notes()).singleElement().asString().endsWith("has no such mutant: gone: Drop");
    }

    @Test
    void aRowCoversAMutantOnlyIfItMakesThatEditAlone() throws IOException {
        project.write(
                "mutations/both.patch",
                Row.format(
                        "Both",
                        "shop.ShelfTest#test0",
                        "a pin",
                        DiffWriter.of(List.of(new FileEdit(
                                SOURCE,
                                project.read(SOURCE),
                                project.read(SOURCE)
                                        .replace("name.startsWith(\"pin\")", "false")
                                        .replace(", LinkOption.NOFOLLOW_LINKS", ""))))));
        project.row("pin", "shop.ShelfTest#test0", "a pin", SOURCE, "name.startsWith(\"pin\")", "/* never */ false");

        assertThat(project.matrix("propose", "--list").out().lines().map(line -> line.replaceFirst(" .*?:\\d+", "")))
                .as("what the rows cover")
                .containsExactly("covered " + PINNED, "new " + LINKS);
    }

    @Test
    void aTestReachesAMutantThroughAJvmThatItStarts() throws IOException {
        tests("""
                new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp", System.getProperty("java.class.path"),
                        "shop.Shelf", folder.toString()).start().waitFor();
                assertTrue(Files.exists(pin), "a pin was cleared");""");

        assertThat(propose(1)).containsOnly(entry(PINNED, "killed"), entry(LINKS, "survived"));
    }

    @Test
    void aFailureThatOutlastsTheMutantKillsNothing(@TempDir Path outside) throws IOException {
        String spoilt =
                "Path.of(java.net.URI.create(\"" + outside.resolve("spoilt").toUri() + "\"))";
        tests("if (Shelf.clear(folder, \"pin\")) { Files.writeString(" + spoilt + ", \"\"); } assertFalse(Files.exists("
                + spoilt + "), \"spoilt\");");

        assertThat(propose(1)).as("the verdicts").containsEntry(PINNED, "unconfirmed");
    }

    @Test
    void aMutantThatOnlyBreaksTheCodeIsNoKill() throws IOException {
        project.write(SOURCE, """
                package shop;
                import java.nio.file.*;
                public class Shelf {
                    public static synchronized boolean holds(Path file, Runnable watcher) {
                        watcher.run();
                        return Files.exists(file);
                    }
                }
                """);
        tests("assertTrue(Shelf.holds(pin, Shelf.class::notifyAll));");

        assertThat(propose(0)).as("the verdicts").containsOnly(entry("holds: Drop `synchronized`", "unviable"));
        assertThat(report().notes()).singleElement().asString().startsWith("Not tested");
    }

    @Test
    void aTestThatFailsAnywayStopsTheRunUnlessItIsLeftOut() throws IOException {
        tests(
                "Shelf.clear(folder, \"pin\"); fail(\"always\");",
                "assertNotEquals(\"" + System.getenv("HOME") + "\", System.getenv(\"HOME\")); Assumptions.abort();");

        assertThat(propose(3)).isEmpty();
        assertThat(report().problem()).contains("test0 fails without any patch").doesNotContain("test1");
        configure("[propose]\nskip-tests = 'shop.ShelfTest#test0'");
        assertThat(propose(1)).containsEntry(PINNED, "survived");
        assertThat(report().notes()).singleElement().asString().contains("test1 is skipped");
        configure("[propose]\ntests = 'shop.ShelfTest#test1'");
        assertThat(propose(1)).containsEntry(PINNED, "survived");
    }

    @Test
    void shardsMergeAndAMissingOneFails() throws IOException {
        Path one = project.root().resolve("target/1");
        Path two = project.root().resolve("target/2");
        assertThat(project.matrix("propose", "--shard=1/2", "--out=" + one).exit())
                .isZero();
        assertThat(project.matrix("propose", "--shard=2/2", "--out=" + two).exit())
                .isOne();

        Project.Result half = project.matrix("merge", one.toString());
        assertThat(half.exit()).as("a merge of half the mutants").isOne();
        assertThat(half.out()).contains("Shard 2/2 is missing");
        assertThat(project.matrix("merge", one.toString(), two.toString()).out())
                .contains("2 mutants, 1 killed, 1 survived")
                .doesNotContain("missing");
    }

    @Test
    void sinceLeavesOutUnchangedCodeUnlessATestHasChanged() throws Exception {
        project.commit();
        assertThat(propose(0, "--since=HEAD")).isEmpty();
        assertThat(report().notes()).containsExactly("--since leaves out 2 of 2 mutants.");

        tests("Shelf.clear(folder, \"pin\");");
        assertThat(propose(1, "--since=HEAD")).containsEntry(PINNED, "survived");
    }

    @Test
    void whatIsNoSourceIsRefused(@TempDir Path elsewhere) throws IOException {
        assertThat(project.matrix("propose", TEST).err()).contains("is no Java source under the sources");
        assertThat(project.matrix("propose", "Missing.java").err()).contains("no such file");
        assertThat(Project.inShell(elsewhere).matrix("propose").err()).contains("needs a [java] section");
    }
}
