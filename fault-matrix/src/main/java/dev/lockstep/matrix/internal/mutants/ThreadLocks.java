package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.SynchronizedTree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;

/** Drops a monitor or a {@code Lock} that is held around file operations, or makes a write lock a read lock. */
final class ThreadLocks {
    static final String LOCK = "java.util.concurrent.locks.Lock";

    /** What a wait, a signal or an unlock elsewhere throws once the lock is gone. */
    private static final String NOT_HELD = "IllegalMonitorStateException";

    private static final Pattern KEYWORD = Pattern.compile("\\bsynchronized\\s*");

    private ThreadLocks() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        if (site.tree() instanceof SynchronizedTree block
                && !site.effectsOf(block.getBlock()).isEmpty()) {
            changes.accept(site.change(
                    "Drop `synchronized` on " + source.quote(block.getExpression()),
                    List.of(List.of(new Splice(source.start(block), source.start(block.getBlock()), ""))),
                    NOT_HELD));
        }
        if (site.tree() instanceof MethodTree method
                && !site.effectsOf(method.getBody()).isEmpty()) {
            Site body = site.child(method.getBody());
            if (method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
                String others =
                        KEYWORD.matcher(source.text(method.getModifiers())).replaceFirst("");
                changes.accept(body.change(
                        "Drop `synchronized`",
                        List.of(List.of(source.replace(method.getModifiers(), others))),
                        NOT_HELD));
            }
            body.all().stream()
                    .filter(each -> each.call()
                            .filter(call -> call.isOf(LOCK)
                                    && call.receiver().isPresent()
                                    && call.name().matches("(un|try)?[lL]ock(Interruptibly)?"))
                            .isPresent())
                    .collect(Collectors.groupingBy(
                            each -> source.quote(receiver(each)), LinkedHashMap::new, Collectors.toList()))
                    .forEach((lock, uses) -> ofUses(body, lock, uses, changes));
        }
    }

    /** A method's locks and unlocks of one lock change together. */
    private static void ofUses(Site body, String lock, List<Site> uses, Consumer<Mutant.Change> changes) {
        if (uses.stream().allMatch(use -> use.call().orElseThrow().name().equals("unlock"))) {
            return;
        }
        Source source = body.source();
        List<List<Splice>> spellings = IntStream.range(0, 2)
                .mapToObj(way -> uses.stream()
                        .map(use -> use.withoutTheCall().size() > way
                                ? use.withoutTheCall().get(way).get(0)
                                : source.replace(use.tree(), "(true || " + source.text(use.tree()) + ")"))
                        .toList())
                .toList();
        changes.accept(body.change("Drop the lock " + lock, spellings, NOT_HELD));
        if (lock.endsWith("writeLock()`")) {
            changes.accept(body.change(
                    "Share the lock " + lock,
                    List.of(uses.stream()
                            .map(ThreadLocks::receiver)
                            .map(receiver -> source.replace(
                                    receiver, source.text(receiver).replace("writeLock", "readLock")))
                            .toList()),
                    NOT_HELD));
        }
    }

    private static ExpressionTree receiver(Site use) {
        return use.call().flatMap(Call::receiver).orElseThrow();
    }
}
