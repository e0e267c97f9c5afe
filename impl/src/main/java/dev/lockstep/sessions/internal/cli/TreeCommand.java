package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.TreeEntry;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show a session and its descendants.")
final class TreeCommand implements Callable<Integer> {
    /** Keeps the JSON within the nesting that parsers accept, and the indentation from growing without end. */
    private static final int MAX_DEPTH = 400;

    private final SessionsCommand sessions;

    @Parameters(paramLabel = "ID", description = "The session at the top.")
    private String id = "";

    @Option(names = "--json", description = "Print nested objects, each with a session and its children.")
    private boolean json;

    TreeCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Override
    public Integer call() throws IOException {
        List<TreeEntry> tree;
        try (SessionStore store = sessions.openStore()) {
            tree = store.tree(id);
        }
        if (tree.stream().anyMatch(entry -> entry.depth() > MAX_DEPTH)) {
            throw new IOException("the tree is deeper than the limit of " + MAX_DEPTH + "; use lineage or list");
        }
        if (json) {
            sessions.terminal().json(nested(tree));
        } else {
            for (TreeEntry entry : tree) {
                sessions.terminal().line("  ".repeat(entry.depth()) + ListCommand.row(entry.session()));
            }
        }
        return 0;
    }

    private static Object nested(List<TreeEntry> tree) {
        List<List<Object>> siblingsByDepth = new ArrayList<>();
        siblingsByDepth.add(new ArrayList<>());
        for (TreeEntry entry : tree) {
            List<Object> children = new ArrayList<>();
            siblingsByDepth
                    .get(entry.depth())
                    .add(Json.object("session", entry.session().fields(), "children", children));
            siblingsByDepth.subList(entry.depth() + 1, siblingsByDepth.size()).clear();
            siblingsByDepth.add(children);
        }
        return siblingsByDepth.get(0).get(0);
    }
}
