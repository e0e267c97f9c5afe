package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of the command. */
record Ran(int code, String out, String err) {
    static Ran lockstep(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int code = Main.run(
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Ran(code, out.toString(), err.toString());
    }

    Ran exits(int expected) {
        assertThat(code).as("the exit code, after\n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    void isRefused(String cause) {
        exits(2);
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).startsWith("lockstep: ").contains(cause);
    }

    /** The schedule in the last line of a finding. */
    String schedule() {
        return out.replaceFirst("(?s).* --schedule '(.*)'\\s*$", "$1");
    }
}
