package dev.lockstep.matrix.internal.rows;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses which file holds a test. Test names have no grammar across languages, so there are two degrees. */
final class TestNames {
    private TestNames() {}

    /** Enough to run the test's rows: the name has the file's name, or the file has the name's last word. */
    static boolean mayHold(Path file, String text, String test) {
        return hasWord(test, stem(file)) || hasWord(text, lastWord(test));
    }

    /** Enough to look no further. One word of a name that is a sentence could be anywhere. */
    static boolean surelyHolds(Path file, String text, String test) {
        String name = withoutArguments(test);
        if (!name.contains(" ")) {
            return mayHold(file, text, test);
        }
        return hasWord(name, String.valueOf(file.getFileName()))
                || hasWord(text, name.replaceFirst("^.*(::|#| > )", ""));
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    static boolean hasWord(String text, String word) {
        return text.contains(word)
                && Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                        .matcher(text)
                        .find();
    }

    private static String lastWord(String test) {
        return Stream.of(withoutArguments(test).split("\\W+", -1))
                .filter(word -> !word.isEmpty())
                .reduce("", (first, second) -> second);
    }

    private static String withoutArguments(String test) {
        return test.replaceFirst("\\[.*]$", "");
    }
}
