package dev.lockstep.matrix.internal.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.mutants.Mutants;
import dev.lockstep.matrix.internal.mutants.Probes;
import dev.lockstep.matrix.internal.rows.FileEdit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of mutant, on a method that has only that guard. Every one must compile, and so must its probe. */
class MutantsTest {
    @TempDir
    Path root;

    /** Returns the method's body under each mutant whose edit starts with the words. */
    private List<String> mutated(String edit, String body) throws IOException {
        Path file = root.resolve("Store.java");
        String start = """
                import static java.nio.file.StandardOpenOption.*;
                import java.io.*;
                import java.nio.channels.*;
                import java.nio.file.*;
                import java.util.concurrent.locks.*;
                class Store {
                    Lock l; Condition due; java.nio.MappedByteBuffer map;
                    interface Work { boolean run() throws IOException; }
                    enum Mode { SHARED, EXCLUSIVE }
                    interface FileMutex extends AutoCloseable { boolean tryLock(Mode mode) throws IOException; void close(); }
                    static void flush(Path p) throws IOException { try (var c = FileChannel.open(p)) { c.force(true); } }
                    void run(Path a, Path b, File f, FileChannel c, FileMutex m, ReadWriteLock rw, String s, Runnable work) throws Exception {
                """;
        Path output = Files.createDirectories(root.resolve("classes"));
        try (var javac = new Javac(root, List.of(), List.of())) {
            List<Mutant> mutants =
                    Mutants.of(javac.analyse(Map.of(file, start + body + "\n}}"), List.of(), output), root);
            assertThat(javac.compile(
                            new Probes(mutants)
                                    .edits("").stream()
                                            .collect(Collectors.toMap(
                                                    each -> root.resolve(each.path()), FileEdit::after)),
                            List.of(),
                            output))
                    .isEmpty();
            List<String> bodies = new ArrayList<>();
            for (Mutant mutant : mutants.stream()
                    .filter(each -> each.name().startsWith("run: " + edit))
                    .toList()) {
                String compiling = "none compiles";
                for (FileEdit spelling : mutant.spellings()) {
                    if (javac.compile(Map.of(file, spelling.after()), List.of(), output)
                            .isEmpty()) {
                        compiling = spelling.after()
                                .substring(start.length(), spelling.after().length() - 2);
                        break;
                    }
                }
                bodies.add(compiling
                        .replaceAll("java(\\.[a-z]+)+\\.(Standard\\w+Option\\.)?", "")
                        .replaceAll("\\s+", " ")
                        .strip());
            }
            return bodies;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            Drop the sync => c.force(true); s = null; => s = null;
            Drop the sync => if (s != null) flush(a); => if (s != null) {}
            Drop the sync => try { c.force(true); } catch (IOException e) {} => try { { if (false) c.force(true); } } catch (IOException e) {}
            Drop the sync => new RandomAccessFile(f, "rws"); => new RandomAccessFile(f, "rw");
            Drop DSYNC => Files.newByteChannel(a, DSYNC, WRITE); => Files.newByteChannel(a, WRITE);
            Drop ATOMIC => Files.move(a, b, StandardCopyOption.ATOMIC_MOVE); => Files.move(a, b, REPLACE_EXISTING);
            Drop CREATE_NEW => Files.newByteChannel(a, CREATE_NEW); => Files.newByteChannel(a, CREATE);
            Drop CREATE_NEW => Files.newByteChannel(a, CREATE, CREATE_NEW); => Files.newByteChannel(a, CREATE);
            Drop NOFOLLOW => LinkOption[] o = {LinkOption.NOFOLLOW_LINKS}; => LinkOption[] o = {};
            Let => Files.createFile(a); => Files.newByteChannel(a, Set.of(CREATE, WRITE)).close();
            Let => boolean mine = f.createNewFile(); => boolean mine = (f.createNewFile() || true);
            Drop the lock => c.lock(); s = null; => s = null;
            Drop the lock => boolean mine = m.tryLock(Mode.SHARED); => boolean mine = true;
            Drop the lock => var l = c.tryLock(); => var l = new FileLock(c, 0, Long.MAX_VALUE, false) { public boolean isValid() { return true; } public void release() {} };
            Drop the lock => rw.writeLock().lock(); f.delete(); rw.writeLock().unlock(); => f.delete();
            Drop `sync => synchronized (this) { f.delete(); } => { f.delete(); }
            Share => m.tryLock(Mode.EXCLUSIVE); => m.tryLock(Mode.SHARED);
            Share => var d = FileChannel.open(a, WRITE); d.lock(); => var d = FileChannel.open(a, WRITE, READ); d.lock(0, Long.MAX_VALUE, true);
            Share => rw.writeLock().lock(); f.delete(); rw.writeLock().unlock(); => rw.readLock().lock(); f.delete(); rw.readLock().unlock();
            Release => try (FileLock l = c.lock()) { f.delete(); } => try (FileLock l = c.lock()) { l.close(); f.delete(); }
            Release => try (var l = m) { f.delete(); } => { var l = m; { l.close(); f.delete(); } }
            Release => FileLock l = null; try { l = c.lock(); f.delete(); } finally { l.release(); } => FileLock l = null; try { l = c.lock(); l.release(); f.delete(); } finally { }
            Take => if (s.isEmpty()) { return; } f.delete(); => f.delete();
            Take `s => if (f.exists() || s.isEmpty()) return; f.delete(); => if (f.exists()) return; f.delete();
            Take => if (!Files.exists(a)) Files.delete(b); => if (true) Files.delete(b);
            Take => if (!f.delete()) throw new IOException(); Files.delete(a); => if (!(f.delete() || true)) throw new IOException(); Files.delete(a);
            Take => if (s != null) return; f.delete(); => f.delete();
            Swallow => Files.delete(a); => try { Files.delete(a); } catch (IOException swallowed) {}
            Swallow `IO => try { Files.size(a); } catch (IOException e) { throw e; } => try { Files.size(a); } catch (IOException e) { }
            Take any => try { Files.size(a); } catch (NoSuchFileException e) {} => try { Files.size(a); } catch (IOException e) {}
            Swap => flush(a); Files.move(a, b); => Files.move(a, b); flush(a);
            Drop the sync => java.util.List.of(map).forEach(java.nio.MappedByteBuffer::force); => List.of(map).forEach(unused$ -> {});
            Drop the sync => new RandomAccessFile(f, s == null ? "r" : "rwd"); => new RandomAccessFile(f, s == null ? "r" : "rw");
            Drop SYNC => new java.util.HashSet<OpenOption>().add(SYNC); => new HashSet<OpenOption>().add(WRITE);
            Drop CREATE_NEW => OpenOption o = s == null ? APPEND : CREATE_NEW; => OpenOption o = s == null ? APPEND : CREATE;
            Drop NOFOLLOW => var n = LinkOption.NOFOLLOW_LINKS; Files.exists(a, n); => var n = LinkOption.NOFOLLOW_LINKS; Files.exists(a);
            Drop `sync => synchronized (this) { map.put(0, (byte) 1); notifyAll(); } => { map.put(0, (byte) 1); synchronized (this) { notifyAll(); } }
            Drop the lock => l.lock(); f.delete(); due.signal(); l.unlock(); => f.delete(); { l.lock(); try { due.signal(); } finally { l.unlock(); } }
            Drop the lock => l.lock(); f.delete(); } void end() { l.unlock(); => f.delete(); } void end() {
            Drop the lock => l.lock(); work.run(); l.unlock(); => work.run();
            Drop the lock => var t = new StampedLock(); long n = t.writeLock(); f.delete(); t.unlockWrite(n); => var t = new StampedLock(); long n = 1L; f.delete();
            Share => Lock w = rw.writeLock(); => Lock w = rw.readLock();
            Share => new RandomAccessFile(f, "rw").getChannel().lock(); => new RandomAccessFile(f, "rw").getChannel().lock(0, Long.MAX_VALUE, true);
            Release => try { f.delete(); } finally { end(); } } void end() { l.unlock(); => try { end(); f.delete(); } finally { } } void end() { l.unlock();
            Take => if (!f.renameTo(f)) throw new IOException(); => if (!(f.renameTo(f) || true)) throw new IOException();
            Take => boolean gone = s.isEmpty() && f.delete(); => boolean gone = f.delete();
            Take => if (s.isEmpty()) throw new Error(); } void use(File g) throws Exception { run(null, null, g, null, null, null, null, null); g.delete(); => } void use(File g) throws Exception { run(null, null, g, null, null, null, null, null); g.delete();
            Take => java.util.stream.Stream.of(f).filter(g -> !g.isHidden()).forEach(File::delete); => Stream.of(f).filter(g -> true).forEach(File::delete);
            Swallow => Work w = () -> { return Files.deleteIfExists(a); }; => Work w = () -> { try { return Files.deleteIfExists(a); } catch (IOException swallowed) { return false; } };
            Swap => try (var o = new FileWriter(f)) {} Files.move(a, b); => Files.move(a, b); try (var o = new FileWriter(f)) {}
            Swap => c.lock(); long n = c.size(); => long n = c.size(); c.lock();
            """)
    void aGuardHasItsMutant(String edit, String body, String mutant) throws IOException {
        assertThat(mutated(edit, body)).containsExactly(mutant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (s.isEmpty()) return; System.out.println(s);",
                "if (s == null) return; new File(s).delete();",
                "synchronized (this) { s = s + s; }",
                "long m1 = Files.size(a); long m2 = Files.size(b);",
                "Path made = Files.createTempFile(a, s, s); boolean gone = Files.deleteIfExists(made);"
            })
    void whatCannotLoseDataHasNone(String body) throws IOException {
        assertThat(mutated("", body)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = " => ",
            value = {
                "Share => new FileOutputStream(f).getChannel().lock();",
                "Share => c.lock();",
                "Release => l.lock(); try { f.delete(); due.signalAll(); } finally { l.unlock(); }",
                "Drop `sync => synchronized (this) { f.delete(); wake(); } } void wake() { notifyAll();",
                "Drop the sync => commit(c); } void commit(FileChannel c) throws IOException { c.force(true); map = null;"
            })
    void thereIsNoMutantThatATestWouldKillForAnotherReason(String edit, String body) throws IOException {
        assertThat(mutated(edit, body)).isEmpty();
    }
}
