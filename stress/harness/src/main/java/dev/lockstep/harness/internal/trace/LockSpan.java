package dev.lockstep.harness.internal.trace;

/** A lock that was held from one step to another. Both are indexes from 0, and inclusive. */
public record LockSpan(int actor, String path, boolean exclusive, int from, int to) {}
