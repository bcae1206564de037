package dev.tensormark.workload.training;

/** Images of 28 by 28 unsigned bytes, one after another, each with a label from 0 to 9. */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy.
record Images(byte[] pixels, byte[] labels) {}
