package dev.lockstep.harness.internal.trace;

import dev.lockstep.internal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A power cut at the end of a schedule: {@code @cut=2,4.1-3,output/a}.
 *
 * @param unsaid the actors that had not yet printed or noted what follows their last step
 */
public record Cut(List<Loss> losses, List<String> unsaid) {
    public static final Cut HARMLESS = new Cut(List.of(), List.of());

    static final String WORD = "@cut";

    private static final String OUTPUT = "output/";
    private static final String NUMBER = "([1-9][0-9]{0,8})";
    private static final Pattern LOSS = Pattern.compile(NUMBER + "(?:\\." + NUMBER + "(?:-" + NUMBER + ")?)?");

    /** Some of the pieces that one step of the schedule changed. Steps and pieces count from 1. */
    public record Loss(int step, int firstPiece, int lastPiece) {
        public static Loss ofAll(int step) {
            return new Loss(step, 1, Integer.MAX_VALUE);
        }

        @Override
        public String toString() {
            return equals(ofAll(step))
                    ? Integer.toString(step)
                    : step + "." + firstPiece + (lastPiece == firstPiece ? "" : "-" + lastPiece);
        }
    }

    static Cut parse(String word) {
        List<Loss> losses = new ArrayList<>();
        List<String> unsaid = new ArrayList<>();
        String rest = word.substring(WORD.length());
        for (String item : rest.isEmpty() ? new String[0] : rest.substring(1).split(",", -1)) {
            Matcher loss = LOSS.matcher(item);
            if (rest.charAt(0) == '=' && item.startsWith(OUTPUT)) {
                unsaid.add(item.substring(OUTPUT.length()));
            } else if (rest.charAt(0) == '=' && loss.matches()) {
                losses.add(lossIn(loss));
            } else {
                throw new IllegalArgumentException("Cannot read \"" + Terminal.oneLine(word)
                        + "\" in the schedule: write @cut, or name what is lost, as in @cut=2,4.1-3,output/a");
            }
        }
        return new Cut(losses, unsaid);
    }

    private static Loss lossIn(Matcher loss) {
        int step = Integer.parseInt(loss.group(1));
        return loss.group(2) == null
                ? Loss.ofAll(step)
                : new Loss(
                        step,
                        Integer.parseInt(loss.group(2)),
                        Integer.parseInt(loss.group(loss.group(3) == null ? 2 : 3)));
    }

    @Override
    public String toString() {
        return equals(HARMLESS)
                ? WORD
                : Stream.concat(
                                losses.stream().map(Loss::toString),
                                unsaid.stream().map(actor -> OUTPUT + actor))
                        .collect(Collectors.joining(",", WORD + "=", ""));
    }
}
