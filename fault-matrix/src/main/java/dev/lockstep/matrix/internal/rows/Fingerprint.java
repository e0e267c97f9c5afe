package dev.lockstep.matrix.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.internal.Shard;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.FileTree;
import dev.lockstep.matrix.internal.project.Git;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A digest of the rows and the sources, which is the same on each machine that has the same checkout. */
public final class Fingerprint {
    private Fingerprint() {}

    /** Empty for a whole run, which is merged with nothing. */
    public static String of(Config config, Shard shard) throws IOException {
        if (shard.equals(Shard.WHOLE)) {
            return "";
        }
        Set<Path> files = new TreeSet<>(List.of(config.file()));
        Set<String> extensions = new HashSet<>();
        for (Row row : Rows.ifAny(config)) {
            files.add(row.file());
            for (FilePatch patch : row.patches()) {
                files.add(config.root().resolve(patch.path()));
                extensions.add(extension(config.root().resolve(patch.path())));
            }
        }
        Optional<Git> git = repository(config);
        git.ifPresent(top -> files.addAll(tracked(top)));
        if (config.mode() instanceof Config.JavaMode java) {
            for (Config.JavaModule module : java.modules()) {
                for (Path root : Stream.of(module.sources(), module.testSources(), module.resources())
                        .flatMap(List::stream)
                        .toList()) {
                    files.addAll(FileTree.under(root));
                }
            }
        } else if (config.mode() instanceof Config.CommandMode mode) {
            // Of what git does not track, only sources count: logs, reports and build output differ between machines.
            List<Path> loose = git.isPresent()
                            && !new Git(config.root()).tracked().isEmpty()
                    ? new Git(config.root())
                            .untracked().stream().map(config.root()::resolve).toList()
                    : FileTree.under(config.root());
            List<Path> linked = new ArrayList<>();
            for (Path file : Stream.concat(loose.stream(), files.stream()).toList()) {
                linked.addAll(behindLink(file, git.map(Git::root).orElse(config.root())));
            }
            Stream.concat(loose.stream(), linked.stream())
                    .filter(file -> mode.copying().exclude().stream().noneMatch(file::startsWith))
                    .filter(file -> (!extension(file).isEmpty() && extensions.contains(extension(file)))
                            || (mode.build() + " " + mode.test())
                                    .contains(" " + config.root().relativize(file)))
                    .filter(file -> !file.endsWith(mode.junitXml()) && !file.endsWith("fault-matrix.json"))
                    .forEach(files::add);
        }
        return digest(config.root(), files);
    }

    /** With those of submodules, at any depth. One that is not checked out has no files. */
    private static List<Path> tracked(Git git) {
        return git.tracked().stream()
                .map(git.root()::resolve)
                .flatMap(entry -> Files.isDirectory(entry, NOFOLLOW_LINKS) && Files.exists(entry.resolve(".git"))
                        ? tracked(new Git(entry)).stream()
                        : Stream.of(entry))
                .toList();
    }

    /** The files of a folder outside the checkout, by their names through the link. */
    private static List<Path> behindLink(Path link, Path checkout) throws IOException {
        if (!Files.isSymbolicLink(link) || !Files.isDirectory(link)) {
            return List.of();
        }
        Path folder = link.toRealPath();
        return folder.startsWith(checkout) || checkout.startsWith(folder)
                ? List.of()
                : FileTree.under(folder).stream()
                        .map(file -> link.resolve(folder.relativize(file)))
                        .toList();
    }

    private static Optional<Git> repository(Config config) {
        boolean hasOne = Stream.iterate(config.root(), Objects::nonNull, Path::getParent)
                .anyMatch(folder -> Files.exists(folder.resolve(".git")));
        return hasOne ? new Git(config.root()).top() : Optional.empty();
    }

    private static String digest(Path root, Set<Path> files) throws IOException {
        try {
            var digest = MessageDigest.getInstance("SHA-256");
            for (Path file : files) {
                if (Files.isRegularFile(file)) {
                    digest.update((root.relativize(file).toString().replace(File.separatorChar, '/') + "\0"
                                    + Files.size(file) + "\0")
                            .getBytes(UTF_8));
                    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
                        in.transferTo(OutputStream.nullOutputStream());
                    }
                }
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String extension(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("^[^.]*$|^.*(?=\\.)", "");
    }
}
