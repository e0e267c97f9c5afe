package dev.lockstep.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Prints each line as the median of its rounds. A ratio is taken within a round, so that drift cancels out. */
record Table(int rounds) {
    interface Round {
        double[] measure() throws Exception;
    }

    /** Runs a round several times, and returns one series for each figure that it gives. */
    List<List<Double>> repeat(int times, Round round) throws Exception {
        List<double[]> results = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            results.add(round.measure());
        }
        return IntStream.range(0, results.get(0).length)
                .mapToObj(
                        figure -> results.stream().map(result -> result[figure]).toList())
                .toList();
    }

    void printHeading() {
        System.out.println("| What | Measured | Baseline | Ratio (range) |\n|---|---|---|---|");
    }

    void print(String what, List<Double> measured, String baselineName, List<Double> baseline, String unit) {
        List<Double> ratios = IntStream.range(0, measured.size())
                .mapToObj(round -> measured.get(round) / baseline.get(round))
                .toList();
        print(
                what,
                figure(median(measured)) + unit,
                baselineName + ": " + figure(median(baseline)) + unit,
                spread(ratios, "×"));
    }

    void print(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String spread(List<Double> series, String unit) {
        List<Double> sorted = series.stream().sorted().toList();
        String range =
                series.size() == 1 ? "one run" : figure(sorted.get(0)) + " to " + figure(sorted.get(sorted.size() - 1));
        return figure(median(series)) + unit + " (" + range + ")";
    }

    static double median(List<Double> series) {
        List<Double> sorted = series.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String figure(double value) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(3));
        return value < 1e7 ? rounded.toPlainString() : rounded.toString();
    }
}
