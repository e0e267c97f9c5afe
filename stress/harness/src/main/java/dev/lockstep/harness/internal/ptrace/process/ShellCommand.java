package dev.lockstep.harness.internal.ptrace.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A command for {@code /bin/sh}, with no input.
 *
 * @param environment variables added to those of this JVM
 * @param stdout the file that output is appended to
 * @param stderr the same for errors; may be the same file
 */
public record ShellCommand(String text, Path directory, Map<String, String> environment, Path stdout, Path stderr) {
    /** Runs nothing until a line arrives. If this JVM dies before it has attached, the pipe closes and the shell ends. */
    private static final String GATE = "read -r _ && exec </dev/null >>\"$3\" 2>>\"$4\" && cd -- \"$2\""
            // A shell checks an inherited PWD with stat, which in the root would race with every new name.
            + " && { [ \"$2\" != \"$LOCKSTEP_ROOT\" ] || unset PWD; } && exec /bin/sh -c -- \"$1\" sh";

    private static final int CLOSE_ON_EXEC = 0x80000;
    private static final int OPAQUE_STRUCT_BYTES = 1024;
    /** A session of its own keeps Ctrl-C from an actor, whose death would look like a finding. */
    private static final short DEFAULT_SIGNALS_EMPTY_MASK_NEW_SESSION = 0x04 | 0x08 | 0x80;

    /** A shell that waits at its gate. */
    record Spawned(int pid, int gate) {
        void release() {
            try (var newline = new Memory(1)) {
                newline.setByte(0, (byte) '\n');
                Libc.call(Syscall.WRITE, gate, Pointer.nativeValue(newline), 1);
            }
            Libc.close(gate);
        }
    }

    /** Not through {@code ProcessBuilder}, whose reaper thread would take the ptrace stops for itself. */
    Spawned spawn(RawFiles files) {
        try (var pipe = new Memory(8);
                var actions = new Memory(OPAQUE_STRUCT_BYTES);
                var attributes = new Memory(OPAQUE_STRUCT_BYTES);
                var signals = new Memory(OPAQUE_STRUCT_BYTES);
                var argv = stringArray(arguments());
                var envp = stringArray(variables(files))) {
            long piped = Libc.call(Syscall.PIPE2, Pointer.nativeValue(pipe), CLOSE_ON_EXEC, 0);
            if (piped < 0) {
                throw new IllegalStateException("cannot make a pipe: " + Errno.nameOf(piped));
            }
            Libc.posix_spawn_file_actions_init(actions);
            Libc.posix_spawn_file_actions_adddup2(actions, pipe.getInt(0), 0);
            Libc.posix_spawnattr_init(attributes);
            Libc.posix_spawnattr_setflags(attributes, DEFAULT_SIGNALS_EMPTY_MASK_NEW_SESSION);
            Libc.sigemptyset(signals);
            Libc.posix_spawnattr_setsigmask(attributes, signals);
            Libc.sigfillset(signals);
            Libc.posix_spawnattr_setsigdefault(attributes, signals);
            int[] pid = new int[1];
            int error = Libc.posix_spawn(pid, "/bin/sh", actions, attributes, argv, envp);
            Libc.posix_spawnattr_destroy(attributes);
            Libc.posix_spawn_file_actions_destroy(actions);
            Libc.close(pipe.getInt(0));
            if (error != 0) {
                Libc.close(pipe.getInt(4));
                throw new IllegalStateException("cannot start /bin/sh: " + Errno.nameOf(-error));
            }
            return new Spawned(pid[0], pipe.getInt(4));
        }
    }

    private List<String> arguments() {
        return Stream.of("sh", "-c", GATE, "sh", text, absolute(directory), absolute(stdout), absolute(stderr))
                .map(RawFiles::raw)
                .toList();
    }

    private static String absolute(Path path) {
        return path.toAbsolutePath().toString();
    }

    // System.getenv() would lose bytes that are not text in this locale.
    private List<String> variables(RawFiles files) {
        var variables = new ArrayList<>(List.of(files.read("/proc/self/environ").split("\0", -1)));
        variables.removeIf(String::isEmpty);
        // scripts/lockstep changes the locale for the JVM's sake only.
        String callersLocale = System.getenv("LOCKSTEP_LC_ALL");
        if (callersLocale != null) {
            variables.removeIf(variable -> variable.startsWith("LC_ALL=") || variable.startsWith("LOCKSTEP_LC_ALL="));
            if (!callersLocale.isEmpty()) {
                variables.add("LC_ALL=" + callersLocale);
            }
        }
        environment.forEach((name, value) -> {
            variables.removeIf(variable -> variable.startsWith(name + "="));
            variables.add(RawFiles.raw(name + "=" + value));
        });
        return variables;
    }

    private static Memory stringArray(List<String> strings) {
        long offset = 8L * (strings.size() + 1);
        var block = new Memory(
                offset + strings.stream().mapToLong(s -> s.length() + 1L).sum());
        block.clear();
        for (int i = 0; i < strings.size(); i++) {
            byte[] bytes = strings.get(i).getBytes(ISO_8859_1);
            block.setLong(8L * i, Pointer.nativeValue(block) + offset);
            block.write(offset, bytes, 0, bytes.length);
            offset += bytes.length + 1;
        }
        return block;
    }
}
