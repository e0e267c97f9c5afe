package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Explores commands. In them {@code $R} is the root, {@code $O} is the other folder, and {@code <words>} is {@link Calls}. */
@ExtendWith(NeedsPtrace.class)
abstract class RaceFixture {
    /** A check that fails unless every actor succeeded. */
    static final String ALL_SUCCEED = "cat $O/*.stdout $O/*.stderr; ! grep -qv '^0$' $O/*.exit";

    private static final Pattern CALLS = Pattern.compile("<([a-z][^<>]*)>");

    @TempDir
    Path directory;

    /** The actors are named a, b and so on. */
    Path race(String setup, String check, String... actors) throws IOException {
        StringBuilder text = new StringBuilder(line("setup", setup) + line("check", check) + "[actors]\n");
        for (int index = 0; index < actors.length; index++) {
            text.append(line(Character.toString('a' + index), actors[index]));
        }
        return Files.writeString(directory.resolve("race.toml"), text);
    }

    private static String line(String key, String command) {
        String whole =
                CALLS.matcher(command).replaceAll(words -> Matcher.quoteReplacement(Calls.command(words.group(1))));
        return key + " = '''R=$LOCKSTEP_ROOT; O=$LOCKSTEP_OUT; " + whole + "\n'''\n";
    }

    /** With no time limit, so that a slow machine gets the same verdict. */
    static Ran explore(Path race, Object... options) {
        return Ran.lockstep(Stream.concat(Stream.of("explore", race, "--max-schedules", 5000), Stream.of(options))
                .toArray());
    }

    /** Returns the finding, having replayed it. */
    static String finds(Path race, Object... options) {
        Ran found = explore(race, options).exits(1);
        Ran.lockstep("replay", race, "--schedule", found.schedule()).exits(1);
        return found.out();
    }

    static String passes(Path race, Object... options) {
        return explore(race, options).exits(0).out();
    }

    static String hasAGap(Path race, Object... options) {
        return explore(race, options).exits(3).out();
    }
}
