package dev.lockstep.bench;

import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.jvm.JvmDriver;
import dev.lockstep.harness.internal.power.Image;
import dev.lockstep.harness.internal.power.Losses;
import dev.lockstep.harness.internal.power.Unsynced;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.RunOptions;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "real-power-cuts",
        mixinStandardHelpOptions = true,
        description =
                "Cuts the power of real ext4 and XFS after random programs, and requires states that the models allow. It needs root.")
public final class RealPowerCuts implements Callable<Integer> {
    @Option(names = "--programs", description = "How many for each file system. Default: ${DEFAULT-VALUE}.")
    int programs = 300;

    @Option(names = "--seed", description = "That of the first program. Default: ${DEFAULT-VALUE}.")
    long firstSeed = 1;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new RealPowerCuts()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch =
                Scratch.create(Path.of(System.getProperty("java.io.tmpdir")), "lockstep-disk-", () -> {})) {
            var shell = new Shell(scratch.path(), scratch.path());
            int outside = hold(shell, "ext4", List.of(PowerLoss.POSIX, PowerLoss.EXT4))
                    + hold(shell, "xfs", List.of(PowerLoss.POSIX));
            return outside == 0 ? 0 : 1;
        }
    }

    /** Returns how often a model did not allow the real state. */
    private int hold(Shell shell, String type, List<PowerLoss> models) throws IOException, InterruptedException {
        Map<PowerLoss, Integer> outside = new EnumMap<>(PowerLoss.class);
        Map<PowerLoss, Integer> tried = new EnumMap<>(PowerLoss.class);
        int lossy = 0;
        try (LoopDisk disk = new LoopDisk(shell, type)) {
            for (long seed = firstSeed; seed < firstSeed + programs; seed++) {
                var program = new RandomProgram(seed);
                Path root = Files.createDirectory(disk.mount.resolve("root"));
                RandomProgram.setUp(root);
                disk.syncEverything();
                var chance = new SplittableRandom(-seed);
                // The ext4 model takes a draft to be written before the kernel's own write-back, which waits for 30 s.
                boolean writesBack = !models.contains(PowerLoss.EXT4) || !renames(program);
                List<String> done = program.runIn(root, () -> disturb(disk, root, chance, writesBack));
                disturb(disk, root, chance, true);
                Map<String, String> before = filesIn(root);
                if (chance.nextBoolean()) {
                    disk.commitTheJournal();
                }
                disk.cutAndRestart();
                Map<String, String> real = filesIn(root);
                lossy += real.equals(before) ? 0 : 1;
                for (PowerLoss model : models) {
                    Unsynced modelled = modelOf(program, model);
                    boolean isTried = holds(modelled, Losses.worthTrying(modelled), real);
                    tried.merge(model, isTried ? 1 : 0, Integer::sum);
                    if (!isTried && !holds(modelled, Losses.all(modelled), real)) {
                        outside.merge(model, 1, Integer::sum);
                        System.out.printf("%s is outside %s with seed %d: %s left %s%n", type, model, seed, done, real);
                    }
                }
                Scratch.delete(root);
            }
        }
        for (PowerLoss model : models) {
            System.out.printf(
                    "%s: %d cuts, of which %d lost something; %s allows %d, and a search at that step tries %d%n",
                    type, programs, lossy, model, programs - outside.getOrDefault(model, 0), tried.get(model));
        }
        return outside.values().stream().mapToInt(Integer::intValue).sum();
    }

    private static boolean renames(RandomProgram program) throws IOException {
        try (RunDirectories directories = RunDirectories.create()) {
            RandomProgram.setUp(directories.root());
            return program.runIn(directories.root(), () -> {}).stream()
                    .anyMatch(operation -> operation.startsWith("rename"));
        }
    }

    /** Does what the kernel and other programs do at any time: write a file out, or commit the journal. */
    private static void disturb(LoopDisk disk, Path root, SplittableRandom chance, boolean writesBack) {
        try (Stream<Path> paths = Files.walk(root)) {
            paths.filter(path -> writesBack && Files.isRegularFile(path) && chance.nextInt(6) == 0)
                    .forEach(disk::writeBack);
            if (chance.nextInt(6) == 0) {
                disk.commitTheJournal();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Unsynced modelOf(RandomProgram program, PowerLoss model) throws IOException {
        try (RunDirectories directories = RunDirectories.create();
                World world = World.around(directories.root(), VirtualClock.Origin.PRESENT, Deadline.NONE);
                Run run = new Run(
                        directories,
                        new RunOptions(false, false, false, RunOptions.defaultPatience()),
                        Footprints.Detail.PLAIN,
                        world)) {
            RandomProgram.setUp(directories.root());
            run.speak(Dialect.LATEST.withPowerLoss(model));
            run.awaitFirstStep(run.start("program", new JvmDriver(program, false)));
            while (!run.hasEnded(0)) {
                run.take(Choice.step(run.taskOf(0)));
            }
            return run.takeLedger().orElseThrow().after(event -> true);
        }
    }

    /** Builds each state as a search would, in a root that nothing has happened to yet. */
    private static boolean holds(Unsynced modelled, Set<BitSet> losses, Map<String, String> real) throws IOException {
        try (RunDirectories directories = RunDirectories.create()) {
            RandomProgram.setUp(directories.root());
            Image present = modelled.without(modelled.made());
            for (BitSet lost : losses) {
                Image next = modelled.without(lost);
                next.replace(present, directories.root());
                present = next;
                if (filesIn(directories.root()).equals(real)) {
                    return true;
                }
            }
            return false;
        }
    }

    private static Map<String, String> filesIn(Path root) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                files.put(
                        root.relativize(path).toString(),
                        Files.isDirectory(path) ? "/" : brief(Files.readAllBytes(path)));
            }
        }
        return files;
    }

    /** Counts runs of one byte, so that a state can be read. */
    private static String brief(byte[] bytes) {
        return Pattern.compile("(?s)(.)\\1*+")
                .matcher(new String(bytes, StandardCharsets.UTF_8).replace('\0', '0'))
                .replaceAll(run -> run.group(1) + "*" + run.group().length() + " ")
                .strip();
    }
}
