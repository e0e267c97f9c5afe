package dev.lockstep.sessions.internal.prune;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who descends from whom. No session is walked twice, so a deep lineage costs no more than a flat store. */
final class Ancestry {
    private static final int UNKNOWN = -1;
    private static final int ON_PATH = -2;

    private static final class Node {
        final List<String> parents = new ArrayList<>(1);
        boolean needed;
        int depth = UNKNOWN;
    }

    private final Map<String, Node> nodes = new HashMap<>();
    private final LostParents lostParents = new LostParents();

    Ancestry(List<Snapshot> sessions) {
        for (Snapshot session : sessions) {
            nodes.computeIfAbsent(key(session.id()), id -> new Node()).parents.addAll(session.parents());
        }
    }

    /** On macOS and Windows a parent named in another letter case is still that parent. */
    static String key(String id) {
        return id.toLowerCase(Locale.ROOT);
    }

    /** Marks every ancestor of a session that stays. */
    void keepAncestorsOf(Snapshot session) {
        if (session.parentIsLost()) {
            lostParents.add(session);
        }
        Deque<String> pending = new ArrayDeque<>(session.parents());
        while (!pending.isEmpty()) {
            Node node = nodes.get(key(pending.pop()));
            if (node != null && !node.needed) {
                node.needed = true;
                pending.addAll(node.parents);
            }
        }
    }

    /** Returns whether a session that stays descends from this one, or may. */
    boolean isNeeded(Snapshot session) {
        return nodeOf(session).needed || lostParents.reasonToKeep(session) != null;
    }

    String whyNeeded(Snapshot session) {
        String doubt = nodeOf(session).needed ? null : lostParents.reasonToKeep(session);
        return Objects.requireNonNullElse(doubt, Reasons.PARENT_OF_KEPT);
    }

    /** Sorts descendants before ancestors, then oldest first, then by id. */
    List<Snapshot> inRemovalOrder(List<Snapshot> sessions) {
        record Ranked(Snapshot session, int depth, Instant time) {}
        return sessions.stream()
                .map(session -> new Ranked(
                        session, depth(nodeOf(session)), Objects.requireNonNullElse(session.updatedAt(), Instant.MIN)))
                .sorted(Comparator.comparingInt((Ranked ranked) -> -ranked.depth())
                        .thenComparing(Ranked::time)
                        .thenComparing(ranked -> ranked.session().id()))
                .map(Ranked::session)
                .toList();
    }

    /** Counts ancestors. All members of a cycle have depth zero, so whatever hangs from one goes before it. */
    private int depth(Node start) {
        List<Node> path = new ArrayList<>();
        Node top = start;
        while (top != null && top.depth == UNKNOWN) {
            top.depth = ON_PATH;
            path.add(top);
            top = parentOf(top);
        }
        if (top != null && top.depth == ON_PATH) {
            List<Node> cycle = path.subList(path.indexOf(top), path.size());
            cycle.forEach(member -> member.depth = 0);
            cycle.clear();
        }
        int depth = top == null ? -1 : top.depth;
        for (int i = path.size() - 1; i >= 0; i--) {
            path.get(i).depth = ++depth;
        }
        return start.depth;
    }

    private @Nullable Node parentOf(Node node) {
        return node.parents.isEmpty() ? null : nodes.get(key(node.parents.get(0)));
    }

    private Node nodeOf(Snapshot session) {
        return Objects.requireNonNull(nodes.get(key(session.id())));
    }
}
