package dev.lockstep.harness.internal.power;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The root as it is with only some of the pieces. */
public final class Image {
    final DiskFile root;
    private final Map<DiskFile, SortedMap<String, DiskFile>> entries = new HashMap<>();
    private final Map<DiskFile, Contents> contents = new HashMap<>();
    private final Map<DiskFile, Attributes> attributes = new HashMap<>();
    private final Map<DiskFile, FileTime> modified = new HashMap<>();
    private final Set<DiskFile> withChosenTime = new HashSet<>();

    /** The regular files that have been made or written, the last one last. */
    private final List<DiskFile> byAge = new ArrayList<>();

    Image(Ledger ledger, BitSet pieces) {
        root = ledger.root();
        pieces.stream()
                .mapToObj(ledger::line)
                .forEach(line -> apply(line.piece(), line.moment().time()));
    }

    private void apply(Piece piece, FileTime time) {
        if (piece instanceof Piece.Naming naming) {
            for (Piece.Entry entry : naming.entries()) {
                entries.computeIfAbsent(entry.directory(), directory -> new TreeMap<>(directory.entries))
                        .compute(entry.name(), (name, old) -> entry.after());
                stamp(entry.directory(), time);
                DiskFile named = entry.after();
                if (named != null && named.id == 0 && named.kind == DiskFile.Kind.REGULAR && !byAge.contains(named)) {
                    byAge.add(named);
                }
            }
        } else if (piece instanceof Piece.Block block) {
            contents.put(block.file(), contentsOf(block.file()).with(block.index(), block.bytes()));
            stamp(block.file(), time);
        } else if (piece instanceof Piece.Size size) {
            contents.put(size.file(), contentsOf(size.file()).cutTo(size.size()));
            stamp(size.file(), time);
        } else if (piece instanceof Piece.Stamp stamp) {
            stamp(stamp.file(), time);
        } else if (piece instanceof Piece.Setting setting) {
            attributes.put(setting.file(), setting.attributes());
            if (setting.setsTime()) {
                modified.put(setting.file(), time);
                withChosenTime.add(setting.file());
            }
        }
    }

    private void stamp(DiskFile file, FileTime time) {
        modified.put(file, time);
        withChosenTime.remove(file);
        if (file.kind == DiskFile.Kind.REGULAR) {
            byAge.remove(file);
            byAge.add(file);
        }
    }

    SortedMap<String, DiskFile> entriesOf(DiskFile directory) {
        return entries.getOrDefault(directory, directory.entries);
    }

    Contents contentsOf(DiskFile file) {
        return contents.getOrDefault(file, requireNonNull(file.start).contents());
    }

    Attributes attributesOf(DiskFile file) {
        return attributes.getOrDefault(file, requireNonNull(file.start).attributes());
    }

    FileTime timeOf(DiskFile file) {
        return modified.getOrDefault(file, requireNonNull(file.start).modified());
    }

    /** One path of each file that a step has changed, or that lies directly in such a directory. The root's is empty. */
    Map<DiskFile, String> paths() {
        Map<DiskFile, String> paths = new LinkedHashMap<>();
        walk(root, "", paths::putIfAbsent);
        return paths;
    }

    private void walk(DiskFile file, String path, BiConsumer<DiskFile, String> visitor) {
        visitor.accept(file, path);
        if (file.start != null) {
            entriesOf(file).forEach((name, child) -> walk(child, path.isEmpty() ? name : path + "/" + name, visitor));
        }
    }

    /** Is the same for the same names, links, bytes, attributes and order of times, in any run with the same set-up. */
    public String digest() {
        var digest = new Digest();
        Map<DiskFile, String> firstPaths = new HashMap<>();
        walk(root, "", (file, path) -> {
            digest.add(path).add(firstPaths.computeIfAbsent(file, unused -> path));
            if (file.start == null) {
                digest.add(file.id);
                return;
            }
            Contents bytes = contentsOf(file).cutTo(contentsOf(file).size());
            digest.add(file.kind + file.start.target()).add(attributesOf(file)).add(bytes.size());
            bytes.blocks().forEach((index, block) -> digest.add(index).add(block));
            digest.add(withChosenTime.contains(file) ? timeOf(file).toMillis() : 0);
        });
        byAge.stream().map(firstPaths::get).filter(Objects::nonNull).forEach(digest::add);
        return digest.text();
    }

    /** Makes this the root's state. The other image is the one that the root has now. */
    public void replace(Image present, Path directory) throws IOException {
        new Rebuild(present, this, directory).run();
    }

    /** A collision would hide a state, so a checksum will not do. */
    private static final class Digest {
        private final MessageDigest sha;

        Digest() {
            try {
                sha = MessageDigest.getInstance("SHA-1");
            } catch (NoSuchAlgorithmException everyJdkHasIt) {
                throw new IllegalStateException(everyJdkHasIt);
            }
        }

        Digest add(Object value) {
            sha.update(
                    value instanceof ByteBuffer block
                            ? block.duplicate()
                            : StandardCharsets.UTF_8.encode(value + "\0"));
            return this;
        }

        String text() {
            return HexFormat.of().formatHex(sha.digest());
        }
    }
}
