package dev.lockstep.harness.internal.jvm;

import dev.lockstep.harness.internal.worker.TracedMain;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The command that starts a worker, traced or not. */
final class WorkerCommand {
    private WorkerCommand() {}

    static List<String> of(Class<?> main, List<String> classPath, List<String> options) {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms16m",
                "-Xmx256m",
                // A killed JVM would leave its performance counters in the temporary directory.
                "-XX:-UsePerfData",
                // Standard output carries the protocol.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Xlog:all=warning:stderr",
                "-ea",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-Duser.home=" + System.getProperty("user.home"),
                "-Djna.tmpdir=" + System.getProperty("jna.tmpdir", System.getProperty("java.io.tmpdir"))));
        words.addAll(options);
        Stream.of(System.getProperty("lockstep.jvmOptions", "").split("\\s+"))
                .filter(option -> !option.isEmpty())
                .forEach(words::add);
        words.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
        return words;
    }

    /** Takes the options that place the hooks, and a directory that no other worker uses. */
    static List<String> traced(List<String> classPath, List<String> hookOptions, Path own) {
        List<String> options = new ArrayList<>(hookOptions);
        // The tracer takes the threads that are there at the start for the JVM's own.
        options.add("-XX:-UseDynamicNumberOfCompilerThreads");
        // Two actors would meet in a shared one.
        options.add("-Djna.tmpdir=" + own);
        return of(TracedMain.class, classPath, options);
    }
}
