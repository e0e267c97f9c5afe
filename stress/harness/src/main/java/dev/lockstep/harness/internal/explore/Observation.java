package dev.lockstep.harness.internal.explore;

import dev.lockstep.internal.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a run has left, as named texts that can be compared. */
public record Observation(SortedMap<String, String> parts) {
    private static final int LONGEST_TEXT = 1 << 18;
    private static final int LONGEST_SHOWN = 50;
    private static final int MOST_LINES_SHOWN = 3;
    private static final String OBSERVED = "what is observed";
    private static final String DIRECTORY = "(a directory)";

    public static Observation ofText(String text) {
        return new Observation(new TreeMap<>(Map.of(
                OBSERVED, "=" + new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1))));
    }

    public static Observation ofCommand(Path output, int exitCode) throws IOException {
        return new Observation(new TreeMap<>(
                Map.of(OBSERVED, contentsOf(output), "the observer's exit code", Integer.toString(exitCode))));
    }

    /** The names, kinds and contents under the root, but for those that a glob matches and all below them. */
    public static Observation ofTree(Path root, List<String> ignored) throws IOException {
        SortedMap<String, String> parts = new TreeMap<>();
        add(
                root,
                root,
                ignored.stream()
                        .map(glob -> root.getFileSystem().getPathMatcher("glob:" + glob.replaceAll("^(\\./)+|/+$", "")))
                        .toList(),
                parts);
        return new Observation(parts);
    }

    private static void add(Path root, Path path, List<PathMatcher> ignored, Map<String, String> parts)
            throws IOException {
        if (!path.equals(root) && ignored.stream().anyMatch(glob -> glob.matches(root.relativize(path)))) {
            return;
        }
        String name = path.equals(root) ? "." : root.relativize(path).toString();
        if (Files.isSymbolicLink(path)) {
            parts.put(name, "(a link to " + Files.readSymbolicLink(path) + ")");
        } else if (Files.isDirectory(path)) {
            parts.put(name, DIRECTORY);
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) {
                    add(root, entry, ignored, parts);
                }
            }
        } else if (Files.exists(path)) {
            parts.put(name, Files.isRegularFile(path) ? contentsOf(path) : "(a special file)");
        }
    }

    /** A char stands for a byte, so that no two files read alike. The mark keeps a file from reading like another kind. */
    private static String contentsOf(Path file) throws IOException {
        if (Files.size(file) <= LONGEST_TEXT) {
            return "=" + Files.readString(file, StandardCharsets.ISO_8859_1);
        }
        // Pages that end in their own checksum all have the same one.
        try (var bytes = new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
            return "(" + bytes.transferTo(OutputStream.nullOutputStream()) + " bytes with the hash "
                    + HexFormat.of().formatHex(bytes.getMessageDigest().digest()) + ")";
        } catch (NoSuchAlgorithmException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    List<String> namesThatDifferFrom(Observation other) {
        return Stream.concat(parts.keySet().stream(), other.parts.keySet().stream())
                .distinct()
                .sorted()
                .filter(name -> !Objects.equals(parts.get(name), other.parts.get(name)))
                .toList();
    }

    /** A line for each difference, which calls this one "here" and the other "there". */
    List<String> differencesFrom(Observation other) {
        List<String> lines = new ArrayList<>();
        for (String name : namesThatDifferFrom(other)) {
            String here = parts.get(name);
            String there = other.parts.get(name);
            if (here == null || there == null) {
                lines.add(name + ": only " + (here == null ? "there" : "here"));
            } else {
                addLines(name, split(here), split(there), lines);
            }
        }
        return lines.stream().map(Terminal::oneLine).toList();
    }

    private static List<String> split(String part) {
        return part.startsWith("=") ? List.of(part.substring(1).split("(?<=\n)")) : List.of(part);
    }

    private static void addLines(String name, List<String> here, List<String> there, List<String> lines) {
        IntStream.range(0, Math.max(here.size(), there.size()))
                .filter(line -> !at(here, line).equals(at(there, line)))
                .limit(MOST_LINES_SHOWN)
                .forEach(line -> {
                    int from = Math.max(
                            0,
                            Arrays.mismatch(
                                            at(here, line).toCharArray(),
                                            at(there, line).toCharArray())
                                    - LONGEST_SHOWN / 2);
                    lines.add(name + ", line " + (line + 1) + ": " + shown(at(here, line), from) + " here, "
                            + shown(at(there, line), from) + " there");
                });
    }

    private static String at(List<String> lines, int index) {
        return index < lines.size() ? lines.get(index) : "";
    }

    private static String shown(String line, int from) {
        String piece = line.substring(from, Math.min(line.length(), from + LONGEST_SHOWN));
        String text = new String(piece.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8)
                .replace("\n", "\\n")
                .replace("\0", "\\0")
                .replaceAll("\\p{Cc}", "?");
        return line.isEmpty()
                ? "nothing"
                : (from > 0 ? "..." : "") + '"' + text + '"' + (from + piece.length() < line.length() ? "..." : "");
    }
}
