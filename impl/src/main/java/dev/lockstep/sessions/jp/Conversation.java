package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.internal.disk.Mounts;
import dev.lockstep.sessions.internal.disk.Tree;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Every copy of a conversation, as read at one time. */
record Conversation(long id, List<Copy> copies) {

    static Conversation read(long id, Listing listing) {
        return new Conversation(
                id,
                listing.named(id).stream()
                        .map(Copy::read)
                        .filter(Objects::nonNull)
                        .toList());
    }

    /** Returns whether it belongs in the report: some copy has expired, or may have. */
    boolean isCandidate(Instant now) {
        return copies.stream()
                .anyMatch(copy -> copy.isExpired(now) || !copy.damage().isEmpty());
    }

    /** Returns nothing if it may go. */
    Optional<String> reasonToKeep(Instant now, Set<Long> active) {
        for (Copy copy : copies) {
            if (!copy.damage().isEmpty()) {
                return Optional.of("its expiry could not be read: " + copy.damage());
            }
        }
        if (!isCandidate(now)) {
            return Optional.of("updated while pruning");
        }
        // A person made one of them, and nothing tells which.
        if (folders().stream().map(Path::getParent).distinct().count() < copies.size()) {
            return Optional.of("several folders in one store have its number");
        }
        if (!copies.stream().allMatch(copy -> copy.isExpired(now))) {
            return Optional.of("its other copy has not expired");
        }
        return active.contains(id) ? Optional.of("active in a jp session") : Optional.empty();
    }

    List<Path> folders() {
        return copies.stream().map(Copy::folder).toList();
    }

    /** Describes a conversation that stays. */
    Entry entry(String reason) {
        long bytes = copies.stream()
                .filter(copy -> copy.expiry() != null || !copy.damage().isEmpty())
                .mapToLong(copy -> Tree.bytesUnder(copy.folder(), Mounts.now()))
                .sum();
        return entry(bytes, reason);
    }

    Entry entry(long bytes, String reason) {
        Copy shown = copies.get(copies.size() - 1);
        return new Entry(Long.toString(id), shown.title(), "", shown.lastActivated(), bytes, reason);
    }
}
