package dev.lockstep.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalTest {
    private static final String TEXT =
            "é\033[2J" + Character.toString(0x202e) + Character.toString(0xe0041) + "\tb\r\n";

    @Test
    void aTextKeepsItsLinesAndTabsAndNothingElseThatSteers() {
        assertThat(Terminal.plain(TEXT)).isEqualTo("é\\u001b[2J\\u202e\\ue0041\tb\n");
    }

    @Test
    void aNameStaysOnItsLine() {
        assertThat(Terminal.oneLine(TEXT)).isEqualTo("é\\u001b[2J\\u202e\\ue0041\\u0009b\\u000d\\u000a");
    }
}
