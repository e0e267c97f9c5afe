package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.results.Wording;
import java.time.Duration;
import picocli.CommandLine;

/** Shows a search on standard error: on a terminal as one line that is written over, and elsewhere as a line now and then. */
final class LiveProgress implements Progress, AutoCloseable {
    private static final Duration ON_A_TERMINAL = Duration.ofMillis(200);
    private static final String CLEAR_THE_LINE = "\r\u001b[K";

    private final CommandLine command;
    private final boolean isTerminal;
    private final Progress lines;
    private String finished = "";
    private boolean isShowing;

    LiveProgress(String name, CommandLine command, boolean isTerminal) {
        this.command = command;
        this.isTerminal = isTerminal;
        lines = Wording.progress(name, line -> {
            close();
            Main.tell(command, line);
        });
    }

    @Override
    public Duration interval() {
        return isTerminal ? ON_A_TERMINAL : lines.interval();
    }

    @Override
    public void searching(long schedules, Duration elapsed, boolean withFaults) {
        if (!isTerminal) {
            lines.searching(schedules, elapsed, withFaults);
            return;
        }
        command.getErr()
                .print(CLEAR_THE_LINE + "schedule " + schedules + ", " + elapsed.toSeconds() + " s"
                        + (withFaults ? ", with faults" : "") + finished);
        command.getErr().flush();
        isShowing = true;
    }

    @Override
    public void finished(int preemptions) {
        finished = ", bound " + preemptions + " finished";
    }

    @Override
    public void weakening(Guard guard, int number, int count) {
        finished = "";
        lines.weakening(guard, number, count);
    }

    @Override
    public void alone(String reason) {
        lines.alone(reason);
    }

    @Override
    public void met(Gap gap) {
        lines.met(gap);
    }

    @Override
    public void close() {
        if (isShowing) {
            command.getErr().print(CLEAR_THE_LINE);
            command.getErr().flush();
        }
        isShowing = false;
    }
}
