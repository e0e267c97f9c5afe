package dev.lockstep.sessions.frontends;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Input that is decided only when the command asks for it, so that a test can act while the command waits. */
final class Typist extends InputStream {
    interface Turn {
        String type() throws IOException;
    }

    private final Iterator<Turn> turns;

    private Typist(Turn... turns) {
        this.turns = List.of(turns).iterator();
    }

    static CommandRun run(Path home, List<String> arguments, Turn... turns) {
        return CommandRun.with(
                Map.of("HOME", home.toString()),
                home,
                new Typist(turns),
                FileLocks.system(),
                arguments.toArray(String[]::new));
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (!turns.hasNext()) {
            return -1;
        }
        byte[] typed = turns.next().type().getBytes(UTF_8);
        System.arraycopy(typed, 0, buffer, offset, typed.length);
        return typed.length;
    }

    @Override
    public int read() {
        throw new UnsupportedOperationException("read a turn at a time");
    }
}
