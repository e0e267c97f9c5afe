package dev.lockstep.jcstress;

import dev.lockstep.sessions.internal.disk.Tree;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.PumpStreamHandler;
import org.apache.commons.exec.ShutdownHookProcessDestroyer;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;

/** One invocation of jcstress for all the tests, since each invocation first spends seconds probing the JVM. */
record JcstressRun(int exit, Collection<TestResult> results) {
    static final Path LOG = Path.of("target/jcstress/output.txt").toAbsolutePath();

    static JcstressRun start() throws IOException, ClassNotFoundException {
        Path work = Files.createDirectories(LOG.getParent());
        Tree.under(work).delete();
        // In memory a sync is free, so the time goes into overlaps.
        Path memory = Path.of("/dev/shm");
        Path stores = Files.createTempDirectory(Files.isWritable(memory) ? memory : work, "lockstep-jcstress");
        Thread cleanUp = new Thread(() -> delete(stores));
        Runtime.getRuntime().addShutdownHook(cleanUp);
        try (OutputStream log = Files.newOutputStream(LOG)) {
            DefaultExecutor executor = DefaultExecutor.builder()
                    .setWorkingDirectory(work)
                    .setExecuteStreamHandler(new PumpStreamHandler(log))
                    .get();
            executor.setExitValues(null);
            executor.setProcessDestroyer(new ShutdownHookProcessDestroyer());
            executor.setWatchdog(
                    ExecuteWatchdog.builder().setTimeout(Duration.ofMinutes(30)).get());
            return new JcstressRun(executor.execute(command(work, stores)), read(work));
        } finally {
            Runtime.getRuntime().removeShutdownHook(cleanUp);
            delete(stores);
        }
    }

    private static CommandLine command(Path work, Path stores) {
        boolean deep = "deep".equals(System.getProperty("lockstep.depth"));
        // Forks inherit the JVM's options. Without -jvmArgs, jcstress would run each test in eight configurations.
        return new CommandLine(Path.of(System.getProperty("java.home"), "bin", "java"))
                .addArgument("-D" + Arena.ROOT_PROPERTY + "=" + stores, false)
                .addArgument("-Djna.tmpdir=" + work, false)
                .addArguments("-Djna.platform.library.path= --enable-native-access=ALL-UNNAMED -cp")
                .addArgument(classPath(), false)
                .addArguments("org.openjdk.jcstress.Main -f 1 -fsm 1 -iters 1 -sc false -af NONE -pth false -hs 128")
                .addArguments("-jvmArgs -XX:TieredStopAtLevel=" + (deep ? 4 : 1))
                .addArguments("-strideSize 1 -strideCount 8 -time " + (deep ? 30_000 : 1500));
    }

    /** jcstress scans every entry, so it gets only what it needs. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> Files.exists(Path.of(entry)))
                .filter(entry -> !entry.matches(".*[/\\\\](junit|assertj|byte-buddy)[^/\\\\]*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static Collection<TestResult> read(Path work) throws IOException, ClassNotFoundException {
        InProcessCollector collected = new InProcessCollector();
        try (Stream<Path> files = Files.list(work)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".bin.gz")).toList()) {
                DiskReadCollector reader = new DiskReadCollector(file.toString(), collected);
                reader.dump();
                reader.close();
            }
        }
        return ReportUtils.mergedByName(collected.getTestResults());
    }

    private static void delete(Path directory) {
        try {
            Tree.under(directory).delete();
            Files.deleteIfExists(directory);
        } catch (IOException e) {
            System.err.println("could not remove " + directory + ": " + e);
        }
    }
}
