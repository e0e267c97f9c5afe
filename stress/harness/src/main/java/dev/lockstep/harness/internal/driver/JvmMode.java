package dev.lockstep.harness.internal.driver;

/**
 * How a JVM actor is run.
 *
 * @param traced whether its JVM runs under the native driver
 * @param mayStartAgain whether it ends the schedule with {@link StartAgain} if it has to be traced, and is not
 * @param namesSources whether it says which line takes each step, which costs time
 * @param endsJvm whether its warm JVM ends with it, and so runs the shutdown hooks of libraries
 */
public record JvmMode(boolean traced, boolean mayStartAgain, boolean namesSources, boolean endsJvm) {
    public static final JvmMode UNTRACED = new JvmMode(false, false, false, false);
}
