package dev.lockstep.sessions.zot;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.Timestamps;
import dev.lockstep.sessions.internal.prune.Ledger;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Deletes what a scan found. A prompt may have stood open for hours, so everything is checked again. */
record Deletion(Path root, PruneMode mode, Ledger ledger) {

    void delete(StaleDirectory directory) {
        WorkingDirectory answer = WorkingDirectory.lookUp(root.getFileSystem(), directory.cwd());
        if (!(answer instanceof WorkingDirectory.Gone)) {
            String reason =
                    answer instanceof WorkingDirectory.Unclear unclear ? unclear.cause() : "directory now exists";
            ledger.warn("preserving sessions for " + directory.cwd() + ": " + reason);
            directory.transcripts().forEach(transcript -> ledger.kept(entry(directory, transcript, reason)));
            return;
        }
        Set<List<Path>> thinned = new LinkedHashSet<>();
        for (Transcript transcript : directory.transcripts()) {
            try {
                if (deleteIfUnchanged(directory, transcript)) {
                    ledger.removed(entry(directory, transcript, ""));
                    thinned.add(foldersAbove(transcript));
                }
            } catch (IOException e) {
                ledger.failed(entry(directory, transcript, Causes.describe(e)));
            }
        }
        if (mode == PruneMode.REMOVE) {
            thinned.forEach(this::removeWhileEmpty);
        }
    }

    private boolean deleteIfUnchanged(StaleDirectory directory, Transcript transcript) throws IOException {
        boolean inPlace = true;
        for (Path folder : foldersAbove(transcript)) {
            inPlace &= Folders.isPlain(Disk.lookUp(folder));
        }
        // Last, because zot takes no lock: only a short gap protects a write.
        BasicFileAttributes now = Disk.lookUp(transcript.file());
        if (now == null) {
            return false;
        }
        if (!inPlace || !transcript.isUnchanged(now)) {
            String reason = inPlace ? "it changed since the scan" : "its folder is now a link";
            ledger.warn("preserving " + transcript.file() + ": " + reason);
            ledger.kept(entry(directory, transcript, reason));
            return false;
        }
        return mode == PruneMode.DRY_RUN || Files.deleteIfExists(transcript.file());
    }

    /** Innermost first, and without the root. */
    private List<Path> foldersAbove(Transcript transcript) {
        List<Path> folders = new ArrayList<>();
        for (Path up = transcript.file().getParent(); up != null && !up.equals(root); up = up.getParent()) {
            folders.add(up);
        }
        return folders;
    }

    /** A plain rmdir fails if zot has just put a new transcript there, which a look beforehand could miss. */
    private void removeWhileEmpty(List<Path> folders) {
        for (Path folder : folders) {
            try {
                Files.deleteIfExists(folder);
            } catch (DirectoryNotEmptyException inUse) {
                return;
            } catch (IOException e) {
                ledger.warn("could not remove the folder " + Causes.describe(e));
                return;
            }
        }
    }

    private Entry entry(StaleDirectory directory, Transcript transcript, String reason) {
        String id = root.relativize(transcript.file()).toString();
        String modified = Timestamps.format(transcript.modified().toInstant());
        return new Entry(id, directory.cwd(), "", modified, transcript.bytes(), reason);
    }
}
