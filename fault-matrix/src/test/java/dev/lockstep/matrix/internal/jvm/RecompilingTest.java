package dev.lockstep.matrix.internal.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecompilingTest {
    private static final String SOURCE = """
            import java.util.Date;
            class A {
                private static final int BASE = 1;
                static final int LIMIT = BASE + 2;
                record Pair(int left) {}
                Date when() { return null; }
                private void hidden() {}
            }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            return null    | return new Date()            | false
            hidden()       | hidden(int x)                | false
            class A        | import java.util.Set; class A | false
            BASE + 2       | BASE + 3                     | true
            BASE = 1       | BASE = 5                     | true
            when()         | when() throws Exception      | true
            java.util.Date | java.sql.Date                | true
            int left       | long left                    | true
            void hidden()  | A()                          | true
            """)
    void otherFilesAreRecompiledOnlyIfTheyCanSeeTheEdit(String from, String to, boolean visible) throws IOException {
        Path file = Path.of("A.java");
        try (var javac = new Javac(Path.of(""), List.of(), List.of())) {
            Outline before = Outline.of(javac.parse(file, SOURCE), false);
            Outline after = Outline.of(javac.parse(file, SOURCE.replace(from, to)), false);

            assertThat(before.concerned(after).test("class B {}")).isEqualTo(visible);
            assertThat(before.isSameAs(after)).isEqualTo(!visible);
        }
    }

    @Test
    void aMethodOfAFinalClassConcernsOnlyTheFilesThatNameIt() throws IOException {
        Path file = Path.of("A.java");
        try (var javac = new Javac(Path.of(""), List.of(), List.of())) {
            Outline before = Outline.of(javac.parse(file, "final class A { void hold(Object x) {} }"), false);
            Outline overloaded = Outline.of(
                    javac.parse(file, "final class A { void hold(Object x) {} void hold(String x) {} }"), false);
            Outline closing =
                    Outline.of(javac.parse(file, "final class A { void hold(Object x) {} void close() {} }"), false);

            assertThat(before.isSameAs(overloaded)).isFalse();
            assertThat(before.concerned(overloaded)).accepts("a.hold(name);").rejects("new A();");
            assertThat(before.concerned(closing)).accepts("new A();");
        }
    }

    @ParameterizedTest
    @CsvSource({"public, true", "'', false"})
    void onlyAPublicMethodConcernsOtherPackages(String access, boolean concerns) throws IOException {
        Path file = Path.of("A.java");
        try (var javac = new Javac(Path.of(""), List.of(), List.of())) {
            Outline before = Outline.of(javac.parse(file, "package p; final class A {}"), false);
            Outline after =
                    Outline.of(javac.parse(file, "package p; final class A { " + access + " void hold() {} }"), false);

            assertThat(before.concerned(after)).accepts("package p; a::hold").rejects("package p; a.holder()");
            assertThat(before.concerned(after).test("package p.q; a.hold()")).isEqualTo(concerns);
        }
    }

    @Test
    void aClassFileOlderThanItsSourceIsNotTrusted(@TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("A.java"), SOURCE);
        Files.setLastModifiedTime(Files.createFile(directory.resolve("A.class")), FileTime.fromMillis(20_000));
        var layout = new Layout(List.of(directory), List.of());

        Files.setLastModifiedTime(source, FileTime.fromMillis(10_000));
        assertThat(layout.isBuiltFrom(List.of(directory))).isTrue();

        Files.setLastModifiedTime(source, FileTime.fromMillis(30_000));
        assertThat(layout.isBuiltFrom(List.of(directory))).isFalse();
    }
}
