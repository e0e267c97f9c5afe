package dev.lockstep.harness.internal.jvm;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.agent.PlainUses;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StartAgain;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.Support;
import dev.lockstep.harness.internal.stepper.Wire;
import dev.lockstep.harness.internal.worker.Parcel;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One program in one untraced worker, as the harness sees it. */
final class JvmActor implements ActorProcess {
    private final Worker worker;
    private final Launch launch;
    private final Wire.Job job;
    private final Runnable giveBack;
    private final boolean fresh;
    private final ClassLoader loader;
    private final List<String> notes = new ArrayList<>();
    private final List<String> unmodelled = new ArrayList<>();
    private @Nullable Operation pending;
    private @Nullable Outcome outcome;
    private StepResult result = StepResult.OK;
    private boolean awaited;
    private boolean hasReadTimes;
    private boolean spent;
    private boolean usedRealTime;
    private boolean metIdleClose;
    private boolean putOffAHook;
    private String source = "";
    private String data = "";
    private Dialect spoken = Dialect.LATEST;
    private Dialect told = Dialect.LATEST;

    /** What the worker had written when it left this actor, after which another may be using it. */
    private @Nullable String finalStderr;

    JvmActor(Worker worker, Launch launch, Wire.Job job, ClassLoader loader, Runnable giveBack) {
        this.worker = worker;
        this.launch = launch;
        this.job = job;
        this.giveBack = giveBack;
        fresh = job.lastJob();
        this.loader = loader;
    }

    void begin() {
        try {
            worker.expectAnswerWithin(launch.patience());
            job.writeTo(worker.orders);
            worker.orders.flush();
            worker.answered();
        } catch (IOException e) {
            throw lost();
        }
    }

    @Override
    public @Nullable Operation pending() {
        if (!awaited) {
            awaitStop();
        }
        return pending;
    }

    @Override
    public StepResult grant() {
        return order(Wire.GRANT);
    }

    @Override
    public StepResult grantUnguarded() {
        return order(Wire.UNGUARDED);
    }

    @Override
    public StepResult fail(IoError error) {
        return order(Wire.FAIL + Wire.ERRORS.indexOf(error));
    }

    @Override
    public StepResult refuseDeadlock() {
        return order(Wire.REFUSE_DEADLOCK);
    }

    @Override
    public void speak(Dialect dialect) {
        spoken = dialect;
    }

    @Override
    public boolean mayHaveReadTimes() {
        return hasReadTimes;
    }

    @Override
    public boolean usedRealTime() {
        return usedRealTime;
    }

    @Override
    public boolean metIdleClose() {
        return metIdleClose;
    }

    @Override
    public boolean putOffAHook() {
        return putOffAHook;
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public Glimpse glimpse() {
        return new Glimpse("", data, "");
    }

    private StepResult order(int order) {
        data = "";
        try {
            if (!told.equals(spoken)) {
                Wire.writeDialect(worker.orders, spoken);
                told = spoken;
            }
            worker.orders.write(order);
            worker.orders.flush();
        } catch (IOException e) {
            throw lost();
        }
        awaitStop();
        return result;
    }

    /** A step's result comes with the next pending step, so each step costs one round trip. */
    private void awaitStop() {
        awaited = true;
        pending = null;
        worker.expectAnswerWithin(launch.patience());
        try {
            DataInputStream in = worker.answers;
            while (pending == null && outcome == null) {
                switch (in.readByte()) {
                    case Wire.RESULT -> result = Wire.readResult(in);
                    case Wire.NOTE -> notes.add(Wire.readText(in));
                    case Wire.UNMODELLED -> unmodelled.add(Wire.readText(in));
                    case Wire.USED_OUTSIDE -> usedOutside(Wire.readUse(in));
                    case Wire.SPENT -> spent = true;
                    case Wire.READ_TIMES -> hasReadTimes = true;
                    case Wire.PENDING -> pending = Wire.readOperation(in);
                    case Wire.DATA -> data = Wire.readText(in);
                    case Wire.SOURCE -> source = Wire.readText(in);
                    case Wire.REAL_TIME -> usedRealTime = true;
                    case Wire.IDLE_CLOSE -> metIdleClose = true;
                    case Wire.PUT_OFF_A_HOOK -> putOffAHook = true;
                    case Wire.STRAYED -> worker.hasStrayed = true;
                    case Wire.RETURNED -> leave(outcomeOf(Wire.RETURNED, Wire.readBytes(in), loader));
                    case Wire.THREW -> leave(outcomeOf(Wire.THREW, Wire.readBytes(in), loader));
                    case Wire.ABANDONED -> leave(new Outcome.Killed());
                    default -> {
                        worker.kill();
                        leave(new Outcome.Killed());
                        throw new ActorFailure("wrote to the worker's own standard output, which carries its steps");
                    }
                }
            }
        } catch (IOException e) {
            throw lost();
        }
        if (pending != null) {
            worker.answered();
        }
    }

    private void usedOutside(PlainUses.Use use) {
        launch.world().outside().used(launch.name(), use.name(), use.access(), false);
    }

    static Outcome outcomeOf(byte kind, byte[] parcel, ClassLoader loader) {
        try {
            Object value = Parcel.unpack(parcel, loader);
            return kind == Wire.RETURNED
                    ? new Outcome.Returned(value)
                    : new Outcome.Threw((Throwable) requireNonNull(value));
        } catch (IOException | ClassNotFoundException e) {
            return new Outcome.Threw(new LinkageError("The test cannot read the actor's result: " + e, e));
        }
    }

    private void leave(Outcome how) {
        outcome = how;
        if (fresh) {
            worker.awaitExit();

        } else if (spent) {
            worker.kill();
        }
        worker.answered();
        finalStderr = worker.stderr();
        if (worker.isUsable()) {
            giveBack.run();
        }
    }

    private RuntimeException lost() {
        worker.expectAnswerWithin(launch.patience());
        int code = worker.awaitExit();
        leave(new Outcome.Killed());
        if (code == Wire.LEFT && job.mode().mayStartAgain()) {
            String why = stderr().lines().reduce("", (earlier, later) -> later);
            return new StartAgain(
                    launch.name() + why.replaceFirst("^(it )?", " "),
                    Support.obstacle().isEmpty());
        }
        return new ActorFailure(
                worker.timedOut()
                        ? "hung: it reached no step within " + launch.patience().toMillis() / 1000.0
                                + " s, and was killed"
                        : "crashed: its JVM ended with exit code " + code);
    }

    @Override
    public boolean modelsKill() {
        return !fresh && !launch.realKill();
    }

    @Override
    public void kill() {
        if (modelsKill()) {
            abandon();
        } else {
            destroy();
        }
    }

    private void destroy() {
        pending = null;
        worker.kill();
        leave(new Outcome.Killed());
    }

    /** The worker closes the program's files, and unwinds it with every further step refused. */
    private void abandon() {
        try {
            if (pending() != null) {
                order(Wire.ABANDON);
            }
        } catch (ActorFailure diedInstead) {
            outcome = new Outcome.Killed();
        }
    }

    @Override
    public Outcome outcome() {
        return requireNonNull(outcome);
    }

    @Override
    public List<String> takeNotes() {
        return drain(notes);
    }

    @Override
    public List<String> takeUnmodelled() {
        return drain(unmodelled);
    }

    private static List<String> drain(List<String> texts) {
        List<String> taken = List.copyOf(texts);
        texts.clear();
        return taken;
    }

    @Override
    public String stderr() {
        return finalStderr == null ? worker.stderr() : finalStderr;
    }

    @Override
    public void close() {
        if (outcome == null && fresh) {
            destroy();
        } else if (outcome == null) {
            try {
                abandon();
            } catch (StartAgain afterTheSchedule) {
                outcome = new Outcome.Killed();
            }
        }
    }
}
