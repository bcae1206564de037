package dev.tensormark.serve.text;

/** A text as a model takes it, with its special tokens and no padding. */
@SuppressWarnings("ArrayRecordComponent")
public record Tokens(long[] ids, long[] typeIds) {}
