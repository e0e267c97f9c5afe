package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.trace.Fault;

/**
 * A fault at an actor's nth step. An actor that suffers it is just another deterministic program, so any strategy can
 * search its orders.
 */
record FaultSite(int actor, int nth, Fault fault) {}
